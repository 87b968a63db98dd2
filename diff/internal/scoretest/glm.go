package scoretest

import (
	"gonum.org/v1/gonum/floats"

	"github.com/wastenot-bio/wastenot/internal/gampois"
	"github.com/wastenot-bio/wastenot/internal/vec"
)

// glm fits a regression with the log link or, for prevalence, the logit. The fitted values have the
// same sum as the response in every group, so for plain groups they are simply the groups' means.
type glm struct {
	*gampois.Solver
	logistic                       bool
	odds, mean, weight, work, ones []float64
	coefficient                    float64 // of the model's last axis, if it has any
}

func (u *units) newGLM(on *points, model *gampois.Regression) *glm {
	g := &glm{Solver: model.NewSolver(), logistic: u.prevalence, odds: on.vector(), work: on.vector(), ones: on.mean(u.ones)}
	if g.mean, g.weight = g.odds, g.odds; g.logistic {
		g.mean, g.weight = on.vector(), on.vector()
	}
	return g
}

const (
	// vanishing is a hundredth of a sample, shared among all. It keeps a batch without the feature from a mean of zero.
	vanishing   = 0.01
	maxRounds   = 50
	tolerance   = 0.06          // on the log scale; Newton's error is about half the square of its last step
	maxStep     = vec.MaxGrowth // Newton's method on a logistic term diverges from more than 2.18 away
	leastChance = 1e-12         // keeps odds that round to certainty from making the information singular
)

// fit fits y, which is positive, and for the logit under 1.
func (g *glm) fit(y []float64) {
	below := g.ones
	if g.logistic {
		below = floats.SubTo(g.work, g.ones, y)
	}
	g.Level(g.odds, y, below)
	g.coefficient = 0
	g.refit(y)
}

// refit starts from the last fit.
func (g *glm) refit(y []float64) {
	for range maxRounds {
		g.setMean()
		g.Weigh(padded(g.weight))
		steps := g.Regress(g.residuals(y))
		largest := vec.Largest(steps)
		length := min(1, maxStep/largest)
		if len(g.Axes) > 0 {
			g.coefficient += length * g.LastStep()
		}
		if vec.Grow(padded(g.odds), steps, length); largest < tolerance {
			break
		}
	}
	g.setMean()
}

func (g *glm) residuals(y []float64) []float64 {
	vec.AddProduct(padded(g.work), 1, padded(y), -1, padded(g.mean), padded(g.ones))
	return padded(g.work)
}

func (g *glm) setMean() {
	if g.logistic {
		for j, odds := range g.odds {
			g.mean[j], g.weight[j] = odds/(1+odds), max(odds/((1+odds)*(1+odds)), leastChance)
		}
	}
}

// influence sets dst to how far each sample's residual moved the coefficient, plus a multiple of other.
func (g *glm) influence(dst, y []float64, multiple float64, other []float64) {
	vec.AddProduct(padded(dst), multiple, padded(other), 1, g.Influence(), g.residuals(y))
}
