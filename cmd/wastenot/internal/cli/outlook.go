package cli

import (
	"fmt"
	"io"

	"github.com/wastenot-bio/wastenot/check"
)

// samplesFlag asks for the power of studies of other sizes.
type samplesFlag struct {
	Samples []int `group:"The next study" placeholder:"N" help:"Also give the power with so many samples, or subjects, in each group, as in 20,50,100."`
}

// summariseOutlook writes tab-separated lines, with each power as percent words it.
func summariseOutlook(w io.Writer, o *check.Outlook, percent func(check.Rate) string) {
	if o == nil {
		return
	}
	fmt.Fprintf(w, "  How large must the next study be? %s\n  found among common features", o.Sentence("feature"))
	for _, change := range o.Sizes[0].Changes {
		fmt.Fprintf(w, "\t%g-fold", change.Fold)
	}
	for _, size := range o.Sizes {
		fmt.Fprintf(w, "\n  %s", o.Count(size.Samples))
		for _, change := range size.Changes {
			fmt.Fprintf(w, "\t%s", percent(change.CommonPower))
		}
	}
	fmt.Fprintln(w)
}
