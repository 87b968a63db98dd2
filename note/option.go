package note

import "fmt"

// Option is something that a user can set, named by its meaning. Each package
// declares those that its messages mention, beside the field that they stand for.
type Option string

// Setting is an option with a value, or with none if Value is empty.
type Setting struct {
	Option Option
	Value  string
}

// Is returns the option set to a value.
func (o Option) Is(value any) Setting { return Setting{o, fmt.Sprint(value)} }

// String spells the setting for no front end in particular.
func (s Setting) String() string {
	if s.Value == "" {
		return fmt.Sprintf("the option %q", string(s.Option))
	}
	return fmt.Sprintf("the option %q = %s", string(s.Option), s.Value)
}
