package phrase

import "testing"

func TestPhrases(t *testing.T) {
	names := []string{"a", "b\t", "c"}
	for _, c := range [][2]string{
		{Count(0, "hit"), "0 hits"},
		{Count(1, "hit"), "1 hit"},
		{List(nil, 2), "none"},
		{List(names, 3), "a, b\t, c"},
		{Quoted(names, 2), `"a", "b\t" and 1 more`},
		{Series(names, 3), "a, b\t and c"},
		{Series(names, 2), "a and 2 more"},
		{names[0], "a"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
