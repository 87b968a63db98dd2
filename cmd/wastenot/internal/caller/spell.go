package caller

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/wastenot-bio/wastenot/note"
)

// speller writes options as the arguments of an R or a Python function.
type speller struct {
	python     bool
	takesValue map[string]bool // by flag
}

var number = regexp.MustCompile(`^(0|[1-9]\d*)(\.\d+)?$`)

func (s speller) setting(setting note.Setting) string {
	flag := strings.ReplaceAll(string(setting.Option), " ", "-")
	name, equals, yes := s.argument(flag), " = ", "TRUE"
	if s.python {
		equals, yes = "=", "True"
	}
	switch takesValue, known := s.takesValue[flag]; {
	case known && !takesValue:
		return name + equals + yes
	case setting.Value == "":
		return "`" + name + "`"
	case number.MatchString(setting.Value):
		return name + equals + setting.Value
	}
	return name + equals + strconv.Quote(setting.Value)
}

func (s speller) argument(flag string) string {
	switch {
	case flag == "samples":
		return "group_sizes"
	case flag == "metadata" && s.python:
		return "samples"
	}
	return strings.ReplaceAll(flag, "-", "_")
}

// A word after a flag is its value only if it cannot be prose: quoted, a number, in capitals, or with "=" in it.
var flagInText = regexp.MustCompile(`(^|[\s("])--([a-z][a-z0-9-]*)( '[^'\n]*'| [^\s=(]+=[^\s;)]*[^\s;).,:]| \d+(?:\.\d+)?\b| [A-Z]{2,}\b)?`)

// flagsIn respells the flags in text that was worded for a shell, as the parser's errors and the summaries are.
func (s speller) flagsIn(text string) string {
	if rest, found := strings.CutPrefix(text, "unknown flag --"); found {
		end := strings.IndexAny(rest+",", ", ")
		text = "there is no argument `" + s.argument(rest[:end]) + "`" + quotedFlag.ReplaceAllString(rest[end:], "$1")
	}
	return flagInText.ReplaceAllStringFunc(text, func(match string) string {
		parts := flagInText.FindStringSubmatch(match)
		before, flag, after := parts[1], parts[2], parts[3]
		switch takesValue, known := s.takesValue[flag]; {
		case !known:
			return match
		case !takesValue:
			return before + s.setting(note.Setting{Option: note.Option(flag)}) + after
		}
		return before + s.setting(note.Option(flag).Is(strings.Trim(after, " '")))
	})
}

var quotedFlag = regexp.MustCompile(`"(--[a-z0-9-]+)"`)
