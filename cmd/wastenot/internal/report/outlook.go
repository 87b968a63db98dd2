package report

import "github.com/wastenot-bio/wastenot/check"

// outlook is the power of the next study in one comparison.
type outlook struct {
	Axis  string        `json:"axis"` // what the sizes count
	Sizes []plannedSize `json:"sizes"`
}

type plannedSize struct {
	Samples int      `json:"samples"`
	Changes []change `json:"changes"`
}

func outlookOf(checked *check.Method) *outlook {
	if checked == nil || checked.Outlook == nil {
		return nil
	}
	o := &outlook{Axis: capital(checked.Outlook.Units())}
	for _, size := range checked.Outlook.Sizes {
		o.Sizes = append(o.Sizes, plannedSize{size.Samples, changesOf(size.Changes)})
	}
	return o
}

func changesOf(changes []check.Change) (shown []change) {
	for _, c := range changes {
		shown = append(shown, change{c.Fold, shareOf(c.Power), shareOf(c.CommonPower)})
	}
	return shown
}
