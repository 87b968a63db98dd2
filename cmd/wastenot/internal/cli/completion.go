package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/wastenot-bio/wastenot/diff"
	"github.com/wastenot-bio/wastenot/transform"
)

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (*completionCmd) Help() string {
	return `Prints a script with which the Tab key completes commands, flags and their choices. To load it in every shell, add one line:

  ~/.bashrc                     eval "$(wastenot completion bash)"
  ~/.zshrc                      eval "$(wastenot completion zsh)"
  ~/.config/fish/config.fish    wastenot completion fish | source

To read it first:

  wastenot completion bash`
}

func (c *completionCmd) Run(con *console) error {
	return con.writeFile("", func(w io.Writer) error {
		if c.Shell == "fish" {
			completeFish(w, everyCommand())
			return nil
		}
		if c.Shell == "zsh" { // it runs bash's completions
			fmt.Fprint(w, "(( $+functions[compdef] )) || { autoload -U compinit && compinit; }\nautoload -U bashcompinit && bashcompinit\n")
		}
		completeBash(w, everyCommand())
		return nil
	})
}

const bashCompletion = `_wastenot() {
  local word=${COMP_WORDS[COMP_CWORD]} path_so_far=wastenot commands= flags= choices= k
  for ((k = 1; k < COMP_CWORD; k++)); do
    case "$path_so_far ${COMP_WORDS[k]}" in %s) path_so_far="$path_so_far ${COMP_WORDS[k]}" ;; esac
  done
  case $path_so_far in
%s  esac
  case "$path_so_far ${COMP_WORDS[COMP_CWORD-1]}" in
%s  esac
  if [[ $word == -* ]]; then choices=$flags; fi
  COMPREPLY=($(compgen -W "${choices:-$commands}" -- "$word"))
}
complete -o default -F _wastenot wastenot
`

func completeBash(w io.Writer, app *kong.Node) {
	var paths []string
	var words, choices strings.Builder
	for _, node := range commandTree(app) {
		paths = append(paths, "'"+node.FullPath()+"'")
		var flags []string
		for _, flag := range slices.Concat(node.AllFlags(true)...) {
			flags = append(flags, "--"+flag.Name)
			if list := choicesOf(flag.Value); list != "" {
				fmt.Fprintf(&choices, "    '%s --%s') choices='%s' ;;\n", node.FullPath(), flag.Name, list)
			}
		}
		fmt.Fprintf(&words, "    '%s') commands='%s' flags='%s' ;;\n", node.FullPath(), wordsAfter(node), strings.Join(flags, " "))
	}
	fmt.Fprintf(w, bashCompletion, strings.Join(paths, " | "), &words, &choices)
}

func completeFish(w io.Writer, app *kong.Node) {
	quote := strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace
	for _, node := range commandTree(app) {
		within := "true"
		if node != app {
			within = "__fish_seen_subcommand_from " + node.Name
		}
		if words := wordsAfter(node); words != "" {
			fmt.Fprintf(w, "complete -c wastenot -n '%s; and not __fish_seen_subcommand_from %s' -f -a '%[2]s'\n", within, words)
		}
		for _, flag := range node.Flags {
			if flag.Hidden {
				continue
			}
			fmt.Fprintf(w, "complete -c wastenot -n '%s' -l %s -d '%s'", within, flag.Name, quote(flag.Help))
			if list := choicesOf(flag.Value); list != "" {
				fmt.Fprintf(w, " -x -a '%s'", list)
			} else if !flag.IsBool() {
				fmt.Fprint(w, " -r")
			}
			fmt.Fprintln(w)
		}
	}
}

// commandTree returns node and all commands below it.
func commandTree(node *kong.Node) []*kong.Node {
	nodes := []*kong.Node{node}
	for _, child := range node.Children {
		if !child.Hidden {
			nodes = append(nodes, commandTree(child)...)
		}
	}
	return nodes
}

// wordsAfter lists the subcommands of a command, or the choices for its argument.
func wordsAfter(node *kong.Node) string {
	if len(node.Positional) > 0 {
		return choicesOf(node.Positional[0])
	}
	var names []string
	for _, child := range node.Children {
		if !child.Hidden {
			names = append(names, child.Name)
		}
	}
	return strings.Join(names, " ")
}

func choicesOf(value *kong.Value) string {
	choices := value.EnumSlice()
	switch value.Target.Interface().(type) {
	case diffMethod, methodList:
		choices = diff.Methods()
	case transform.Method:
		choices = transform.Methods()
	}
	return strings.TrimSpace(strings.Join(choices, " "))
}
