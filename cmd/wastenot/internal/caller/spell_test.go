package caller

import (
	"testing"

	"github.com/wastenot-bio/wastenot/note"
)

var flags = map[string]bool{"subject": true, "min-fold": true, "design": true, "where": true, "metadata": true, "all-pairs": false}

func TestSettingsAreArguments(t *testing.T) {
	message := note.Messagef("add %v, %v, %v or %v to %v", note.Option("subject").Is(`my "id"`), note.Option("subject").Is("007"),
		note.Option("min fold").Is(1.5), note.Option("all pairs"), note.Option("metadata"))
	for python, want := range map[bool]string{
		false: `add subject = "my \"id\"", subject = "007", min_fold = 1.5 or all_pairs = TRUE to ` + "`metadata`",
		true:  `add subject="my \"id\"", subject="007", min_fold=1.5 or all_pairs=True to ` + "`samples`",
	} {
		if got := message.Word(speller{python, flags}.setting); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestFlagsInText(t *testing.T) {
	for text, want := range map[string]string{
		"say it with --design, as in --design '~ group'":     "say it with `design`, as in design = \"~ group\"",
		"--min-fold cannot be negative":                      "`min_fold` cannot be negative",
		"Try --min-fold 2.":                                  "Try min_fold = 2.",
		"Leave it out (--where sample!=a,b), or --all-pairs": `Leave it out (where = "sample!=a,b"), or all_pairs = TRUE`,
		"Add --where day=7.":                                 `Add where = "day=7".`,
		"the samples a--design and --other":                  "the samples a--design and --other",
		`unknown flag --min-fld, did you mean "--min-fold"?`: "there is no argument `min_fld`, did you mean `min_fold`?",
	} {
		if got := (speller{takesValue: flags}).flagsIn(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
