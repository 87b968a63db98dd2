package tree

// RootedAtMidpoint returns the tree with its root halfway along the longest path
// between two tips (Farris 1972). Where several are longest they share that point,
// so the result does not depend on how the tree was written.
func (t *Tree) RootedAtMidpoint() *Tree {
	if len(t.nodes) == 0 {
		return t
	}
	below, offset := t.midpoint()
	old := t.nodes
	nodes, moved := make([]Node, 1, len(old)+1), make([]int, len(old))
	add := func(k, parent int, length float64) int {
		moved[k] = len(nodes)
		nodes = append(nodes, Node{parent, length, old[k].Name})
		return moved[k]
	}
	// The branches from the midpoint to the old root turn round; all others stay.
	add(below, 0, offset)
	for k, parent, length := below, 0, old[below].Length-offset; k != 0; length = old[k].Length {
		k = old[k].Parent
		parent = add(k, parent, length)
	}
	for k, node := range old {
		if moved[k] == 0 {
			add(k, moved[node.Parent], node.Length)
		}
	}
	rooted := &Tree{nodes, make(map[string]int, len(t.tips)), t.species}
	for name, k := range t.tips {
		rooted.tips[name] = moved[k]
	}
	return rooted
}

// midpoint returns the node on whose branch the midpoint lies, and how far above the node.
func (t *Tree) midpoint() (below int, offset float64) {
	// reach is the distance from a node to its farthest tip so far, and 0 stands for no tip yet.
	reach, farthest := make([]float64, len(t.nodes)), make([]int, len(t.nodes))
	longest := 0.0
	below = len(t.nodes) - 1
	for k := len(t.nodes) - 1; k > 0; k-- {
		if farthest[k] == 0 {
			farthest[k] = k
		}
		parent, through := t.nodes[k].Parent, reach[k]+t.nodes[k].Length
		joins, path := farthest[parent] != 0, reach[parent]+through
		if !joins || through > reach[parent] {
			reach[parent], farthest[parent] = through, farthest[k]
		}
		if joins && path > longest {
			longest, below = path, farthest[parent]
		}
	}
	for offset = longest / 2; offset > t.nodes[below].Length && t.nodes[below].Parent != 0; below = t.nodes[below].Parent {
		offset -= t.nodes[below].Length
	}
	return below, min(offset, t.nodes[below].Length)
}
