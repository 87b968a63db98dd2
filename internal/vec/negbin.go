package vec

// The log-probability of a count y with mean m and variance m + phi·m² is
//
//	log((1+phi)(1+2·phi)...(1+(y-1)·phi))  -  (y + 1/phi)·log(1 + phi·m)  +  y·log m  -  log y!
//
// Tally.Rising and MeanTerms sum its first two parts. In this form neither
// loses precision as phi nears 0. All slices here have Padded length, and phi is positive.

// Curve is a function's value with its first two derivatives in log phi.
type Curve struct{ Value, Slope, Curvature float64 }

// MeanTerms sums -(y + 1/phi)·log(1 + phi·m). It sets weights to m/(1 + phi·m),
// and decline to minus their derivative in log phi. Padding must have mean 0.
func MeanTerms(weights, decline, counts, means []float64, phi float64) Curve {
	var sum Curve
	n := len(means)
	_, _, _ = weights[Padded(n)-1], decline[n-1], counts[n-1]
	if accelerated {
		sum.Value, sum.Slope, sum.Curvature = meanTermsAVX2(&weights[0], &decline[0], &counts[0], &means[0], n&^(Lanes-1), phi)
		return sum
	}
	sum.Slope, sum.Curvature, _, _ = MeanSlopes(weights, counts, means, phi)
	for j, weight := range weights[:n] {
		decline[j] = phi * weight * weight
	}
	sum.Value = -weightedLogs(counts, means, phi)
	return sum
}

// weightedLogs sums (y + 1/phi)·log(1 + phi·m), and takes a logarithm only where y is not zero.
func weightedLogs(counts, means []float64, phi float64) (sum float64) {
	size := 1 / phi
	for j := 0; j < len(means); {
		pending := 0.0
		for ; j < len(means) && !(pending > maxPending); j++ {
			if x, y := phi*means[j], counts[j]; y == 0 {
				pending = pending*(1+x) + x
			} else {
				sum += (y + size) * logOfParts(nearLog(reduceLog(1, x)))
			}
		}
		sum += size * Log1pOf(pending)
	}
	return sum
}

// MeanSlopes is MeanTerms without the value, which alone needs a logarithm for each sample. It also returns the sum of the weights, and of their squares.
func MeanSlopes(weights, counts, means []float64, phi float64) (slope, curvature, total, squares float64) {
	n := len(means)
	weights, counts = weights[:Padded(n)], counts[:n]
	if accelerated {
		return meanSlopesAVX2(&weights[0], &counts[0], &means[0], n&^(Lanes-1), phi)
	}
	var logs, pulls, bends float64
	size := 1 / phi
	for j := 0; j < n; {
		pending := 0.0
		for ; j < n && !(pending > maxPending); j++ {
			x := phi * means[j]
			t := 1 / (1 + x)
			weight, pull := means[j]*t, (counts[j]+size)*(x*t)
			weights[j], total, squares, pulls, bends, pending = weight, total+weight, squares+weight*weight, pulls+pull, bends+pull*t, pending*(1+x)+x
		}
		logs += size * Log1pOf(pending)
	}
	return logs - pulls, 2*total - logs - bends, total, squares
}

// A sum of logarithms is the logarithm of a product, which is kept less 1 so that small terms lose no
// digits. It is pending up to this size, which leaves room for one more factor of e^maxLogMean times any phi.
const maxPending = 1e100

// Scoring holds the vectors of one step of Fisher scoring with a log link.
type Scoring struct {
	Counts    []float64
	Offsets   []float64
	Present   []float64 // 1 for a sample, 0 for padding
	Predictor []float64 // the log mean less the offset

	Weights  []float64 // set to m/(1 + phi·m)
	Response []float64 // set to the working response times its weight
}

// Step raises each log mean to at least logFloor, sets Weights and Response, and
// returns the sum of y·log m - (y + 1/phi)·log(1 + phi·m).
func (s *Scoring) Step(phi, logFloor float64) float64 {
	n := len(s.Counts)
	_, _, _, _, _ = s.Offsets[Padded(n)-1], s.Present[n-1], s.Predictor[n-1], s.Weights[n-1], s.Response[n-1]
	if accelerated {
		return scoringAVX2(&s.Weights[0], &s.Response[0], &s.Counts[0], &s.Offsets[0], &s.Present[0], &s.Predictor[0],
			n&^(Lanes-1), phi, logFloor)
	}
	counts, offsets, present, predictor, weights, response := s.Counts, s.Offsets[:n], s.Present[:n], s.Predictor[:n], s.Weights[:n], s.Response[:n]
	sum, floor := 0.0, max(logFloor, -maxLogMean)
	for j, y := range counts {
		logMean := -atLeast(-atLeast(predictor[j]+offsets[j], floor), -maxLogMean)
		weights[j], response[j], sum = logMean, logMean-offsets[j], sum+y*logMean
	}
	Exp(weights, weights)
	samples := n
	for samples > 0 && present[samples-1] == 0 {
		samples--
	}
	sum -= weightedLogs(counts, weights[:samples], phi)
	for j, m := range weights {
		t := 1 / (1 + phi*m)
		weights[j], response[j] = m*t, (m*response[j]+(counts[j]-m))*t
	}
	return sum
}

// maxLogMean keeps the means of a diverging fit clear of overflow and underflow.
const maxLogMean = 300

// Tally holds counts in the form that Rising needs: its time goes with the
// number of distinct counts above 5, not with the number of samples.
type Tally struct {
	// The first Lanes points are the factors 1 + k·phi for k up to 4, taken one by
	// one. At the others Stirling's series stands in for the remaining factors.
	points, times []float64
	slot          [256]uint32 // where in points a small count is, or 0
}

// stirlingFrom is where three terms of the series are good to 1e-8.
const stirlingFrom = Lanes + 1

// Set replaces the tallied counts, which are whole numbers.
func (t *Tally) Set(counts []float64) {
	if room := Padded(len(counts) + stirlingFrom); cap(t.points) < room {
		t.points, t.times = make([]float64, room), make([]float64, room)
	}
	points, times := t.points[:cap(t.points)], t.times[:cap(t.times)]
	var small [stirlingFrom + 1]int
	n := stirlingFrom
	for _, y := range counts {
		switch {
		case y <= stirlingFrom:
			small[int(y)]++
		case y < float64(len(t.slot)) && t.slot[int(y)] != 0:
			times[t.slot[int(y)]]++
		default:
			if y < float64(len(t.slot)) {
				t.slot[int(y)] = uint32(n)
			}
			points[n], times[n] = y, 1
			n++
		}
	}
	for _, y := range points[stirlingFrom:n] {
		t.slot[int(min(y, float64(len(t.slot)-1)))] = 0
	}
	above := len(counts) - small[0]
	for k := 1; k <= stirlingFrom; k++ {
		above -= small[k]
		points[k-1], times[k-1] = float64(k), float64(above)
	}
	times[Lanes] = -times[Lanes] // the series counts from here, for each larger count
	if above == 0 {
		n = Lanes
	}
	for ; n%Lanes != 0; n++ {
		points[n], times[n] = stirlingFrom, 0
	}
	t.points, t.times = points[:n], times[:n]
}

// Rising sums log((1+phi)(1+2·phi)...(1+(y-1)·phi)) over the counts, to 1e-8
// for each. At phi = 1 that is the sum of log y!.
func (t *Tally) Rising(phi float64) Curve {
	var sum Curve
	if accelerated {
		sum.Value, sum.Slope, sum.Curvature = risingAVX2(&t.points[0], &t.times[0], len(t.points), phi)
		return sum
	}
	size := 1 / phi
	for k, y := range t.points {
		logarithm, s := Log1pOf(phi*y), 1/(1+phi*y)
		u := phi * y * s
		term := Curve{logarithm, u, u * s}
		if k >= Lanes {
			v := phi * s // 1/(y + size), the variable of the series
			z := v * v
			first := v * (1./12 + z*(-1./120+z/252)) * s
			term = Curve{
				Value:     (y+size-0.5)*logarithm - y + v*(1./12+z*(-1./360+z/1260)),
				Slope:     y - size*logarithm - u/2 + first,
				Curvature: size*(logarithm-u) - u*(s/2+first) + s*s*v*(1./12+z*(-1./40+z*5/252)),
			}
		}
		sum.Value += t.times[k] * term.Value
		sum.Slope += t.times[k] * term.Slope
		sum.Curvature += t.times[k] * term.Curvature
	}
	return sum
}
