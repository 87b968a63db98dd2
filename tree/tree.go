// Package tree holds a rooted phylogeny, and carries a table's counts from its tips
// down its branches. Nothing here recurses, so a tree may be as deep as it is large.
package tree

import (
	"errors"
	"fmt"
	"math"
	"strings"
)

// Node is a tip or a fork, with the branch that leads to it.
type Node struct {
	Parent int     // the index of an earlier node; ignored for the first, which is the root
	Length float64 // of the branch from the parent
	Name   string  // of a tip, the ID of its feature; ignored for a fork
}

// Tree is a validated phylogeny. It never changes, so it is safe for concurrent use.
type Tree struct {
	nodes   []Node
	tips    map[string]int    // the named ones
	species map[string]string // the names of MetaPhlAn 3's tips, by their last step
}

// NodeError says which of the nodes given to New is at fault.
type NodeError struct {
	Node    int
	Problem string
}

func (e *NodeError) Error() string { return e.Problem }

// New returns the tree of the nodes, which the caller may not change afterwards. A fork
// may have any number of children, and a branch may have a length of zero.
func New(nodes []Node) (*Tree, error) {
	isFork, forks, total := make([]bool, len(nodes)), 0, 0.0
	for k, node := range nodes {
		switch {
		case !(node.Length >= 0) || math.IsInf(node.Length, 1):
			return nil, &NodeError{k, fmt.Sprintf("a branch cannot have the length %v", node.Length)}
		case k == 0:
			continue
		case node.Parent < 0 || node.Parent >= k:
			return nil, &NodeError{k, fmt.Sprintf("node %d does not come after its parent", k)}
		case !isFork[node.Parent]:
			isFork[node.Parent] = true
			forks++
		}
		total += node.Length
	}
	switch {
	case total == 0:
		return nil, errors.New("the tree has no branch lengths: give a phylogeny, not a taxonomy or a cladogram")
	case total+nodes[0].Length > maxLength:
		return nil, fmt.Errorf("the tree's branches add up to more than %g: rescale them", maxLength)
	}
	t := &Tree{nodes, make(map[string]int, len(nodes)-forks), map[string]string{}}
	for k, node := range nodes {
		if isFork[k] || node.Name == "" {
			continue
		}
		before := len(t.tips)
		if t.tips[node.Name] = k; len(t.tips) == before {
			return nil, &NodeError{k, fmt.Sprintf("the tip %q is in the tree twice: remove or rename one", node.Name)}
		}
		if _, species, found := strings.Cut(node.Name, "|s__"); found {
			t.species[species] = node.Name
		}
	}
	return t, nil
}

// tip returns the tip of a feature: the one with its ID, or for MetaPhlAn's lineages the one in MetaPhlAn's
// own tree. That is "1814" for "...|t__SGB1814" and "...|t__SGB1814_group", and in version 3 ends in the species.
func (t *Tree) tip(id string) (node int, found bool) {
	if node, found = t.tips[id]; found {
		return node, true
	}
	last := id[strings.LastIndexByte(id, '|')+1:]
	if number, isSGB := strings.CutPrefix(last, "t__SGB"); isSGB {
		node, found = t.tips[strings.TrimSuffix(number, "_group")]
	} else if species, isSpecies := strings.CutPrefix(last, "s__"); isSpecies {
		node, found = t.tips[t.species[species]]
	}
	return node, found
}

// maxLength is far above any unit of length, and keeps products of lengths and counts finite.
const maxLength = 1e30

// Tips is the number of tips that have a name.
func (t *Tree) Tips() int { return len(t.tips) }

// Stem is the length of the branch that leads to the root. Few trees have one.
func (t *Tree) Stem() float64 {
	if len(t.nodes) == 0 {
		return 0
	}
	return t.nodes[0].Length
}
