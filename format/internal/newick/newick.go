// Package newick reads a tree in Newick's format, by this grammar:
//
//	tree    = node ";"
//	node    = [ "(" node { "," node } ")" ] [ label ] [ ":" length ]
//	label   = text without any of ( ) [ ] , : ; | text in single quotes, where '' is a quote
//
// White space and [comments] may stand between any two parts. Unlike the standard it
// keeps underscores, since a tip must match its feature's ID. A fork's label, which is a
// support value or a clade's name, plays no part.
package newick

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/wastenot-bio/wastenot/tree"
)

// MaxNodes is far above the tens of millions that the largest reference trees have.
const MaxNodes = 100_000_000

// Parsed is a tree as it was written.
type Parsed struct {
	Tree *tree.Tree
	// Rooted follows a leading [&R] or [&U]. Without one, a tree is unrooted if its
	// outermost fork has three or more children, which is how such trees are written.
	Rooted bool
	// The numbers of branches that were given a length of zero, since theirs was
	// negative, as neighbour joining can give, or since they lead to a fork and had none.
	Negative, Unstated int
}

type parser struct {
	Parsed
	text       string
	at         int
	nodes      []tree.Node
	places     []int // where each node starts
	bareTip    int   // the first tip with no length, or 0
	anyLength  bool
	rootDegree int
}

// Nodes is an upper bound on the number of nodes in the text.
func Nodes(text string) int { return 1 + strings.Count(text, ",") + strings.Count(text, "(") }

// Parse reads the one tree that text holds. An error gives the line and column.
func Parse(text string) (Parsed, error) {
	size := Nodes(text)
	if size > MaxNodes {
		return Parsed{}, fmt.Errorf("it is over the limit of %d nodes: prune the tree to the table's features", MaxNodes)
	}
	p := &parser{text: text, nodes: make([]tree.Node, 0, size), places: make([]int, 0, size)}
	switch next := p.peek(); {
	case next == end && p.at == len(text):
		return Parsed{}, errors.New("it is empty")
	case strings.HasPrefix(strings.ToUpper(text[p.at:min(p.at+6, len(text))]), "#NEXUS"):
		return Parsed{}, errors.New("it is a NEXUS file: save the tree as Newick, as with write.tree in R's ape")
	case next != '(':
		return Parsed{}, p.unexpected(`"(", with which a Newick tree begins`)
	}
	preamble := strings.ToUpper(text[:p.at])
	if err := p.tree(); err != nil {
		return Parsed{}, err
	}
	switch {
	case !p.anyLength:
		return Parsed{}, p.errorAt(p.places[p.bareTip], "the tree has no branch lengths: give a phylogeny, not a taxonomy or a cladogram")
	case p.bareTip > 0:
		return Parsed{}, p.errorAt(p.places[p.bareTip], "the tip %q has no branch length: save the tree with all its lengths", p.nodes[p.bareTip].Name)
	}
	p.Rooted = strings.Contains(preamble, "[&R]") || p.rootDegree < 3 && !strings.Contains(preamble, "[&U]")
	var err error
	p.Tree, err = tree.New(p.nodes)
	if bad, ok := errors.AsType[*tree.NodeError](err); ok {
		err = p.errorAt(p.places[bad.Node], "%w", err)
	}
	return p.Parsed, err
}

// tree needs no stack, since a node's parent says where to return to.
func (p *parser) tree() error {
	for fork := -1; ; {
		for p.peek() == '(' {
			fork = p.begin(fork)
			p.at++
		}
		if err := p.finish(p.begin(fork), true); err != nil {
			return err
		}
		for ; fork >= 0 && p.peek() == ')'; fork = p.nodes[fork].Parent {
			p.at++
			if err := p.finish(fork, false); err != nil {
				return err
			}
		}
		switch next := p.peek(); {
		case fork >= 0 && next == ',':
			p.at++
			continue
		case fork >= 0:
			return p.unexpected(`"," or ")"`)
		case next != ';':
			return p.unexpected(`the final ";"`)
		}
		if p.at++; p.peek() != end || p.at < len(p.text) {
			return p.errorAt(p.at, "the tree has ended and more follows: give a file with one tree")
		}
		return nil
	}
}

func (p *parser) begin(parent int) (node int) {
	if parent == 0 {
		p.rootDegree++
	}
	p.nodes, p.places = append(p.nodes, tree.Node{Parent: parent}), append(p.places, p.at)
	return len(p.nodes) - 1
}

// finish reads a node's label and length.
func (p *parser) finish(k int, tip bool) (err error) {
	node := &p.nodes[k]
	if node.Name, err = p.label(); err != nil {
		return err
	}
	if p.peek() != ':' {
		if tip {
			p.bareTip = cmp.Or(p.bareTip, k)
		} else if k > 0 {
			p.Unstated++
		}
		return nil
	}
	p.at++
	p.peek()
	start, word := p.at, p.word()
	length, err := strconv.ParseFloat(word, 64)
	if err != nil || math.IsNaN(length) || math.IsInf(length, 0) {
		return p.errorAt(start, "%.40q is not a branch length; a name with a colon in it needs single quotes", word)
	}
	if length < 0 {
		p.Negative++
	}
	node.Length, p.anyLength = max(length, 0), p.anyLength || k > 0
	return nil
}

func (p *parser) label() (string, error) {
	if p.peek() != '\'' {
		return p.word(), nil
	}
	for start := p.at; ; {
		length := strings.IndexByte(p.text[p.at+1:], '\'')
		if length < 0 {
			return "", p.errorAt(start, "this quote is never closed")
		}
		if p.at += length + 2; !strings.HasPrefix(p.text[p.at:], "'") {
			return strings.ReplaceAll(p.text[start+1:p.at-1], "''", "'"), nil
		}
	}
}

var endsWord = [256]bool{'(': true, ')': true, '[': true, ']': true, ',': true, ':': true, ';': true, '\n': true, '\r': true}

// word reads up to the next mark. Spaces inside it are kept, since some programs do not quote them.
func (p *parser) word() string {
	start := p.at
	for p.at < len(p.text) && !endsWord[p.text[p.at]] {
		p.at++
	}
	return strings.TrimRight(p.text[start:p.at], " \t")
}

const end = 0

// peek skips space and comments, and returns the next byte. It stops at a comment that is never closed.
func (p *parser) peek() byte {
	for ; p.at < len(p.text); p.at++ {
		switch c := p.text[p.at]; c {
		case ' ', '\t', '\n', '\r':
		case '[':
			if !p.skipComment() {
				return c
			}
		default:
			return c
		}
	}
	return end
}

// skipComment moves to the bracket that closes a comment, which may hold others.
func (p *parser) skipComment() bool {
	for at, depth := p.at, 0; at < len(p.text); at++ {
		switch p.text[at] {
		case '[':
			depth++
		case ']':
			if depth--; depth == 0 {
				p.at = at
				return true
			}
		}
	}
	return false
}

func (p *parser) unexpected(wanted string) error {
	switch {
	case p.at == len(p.text):
		return p.errorAt(p.at, "the file ends before %s: is it cut short?", wanted)
	case p.text[p.at] == '[':
		return p.errorAt(p.at, "this comment is never closed")
	}
	return p.errorAt(p.at, "found %.20q in place of %s", p.text[p.at:], wanted)
}

func (p *parser) errorAt(at int, format string, args ...any) error {
	before := p.text[:at]
	column := 1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
	return fmt.Errorf("line %d, column %d: "+format, slices.Concat([]any{1 + strings.Count(before, "\n"), column}, args)...)
}
