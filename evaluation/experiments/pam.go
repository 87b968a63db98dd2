package main

import (
	"math"
	"slices"
)

// partitionAroundMedoids splits n items into k clusters (Kaufman and Rousseeuw 1990):
// it picks medoids greedily, then makes the best swap of a medoid with another item
// until none lowers the sum of distances. It returns each item's cluster.
func partitionAroundMedoids(n, k int, distance func(i, j int) float64) []int {
	nearest := func(item int, medoids []int) (cluster int, least float64) {
		least = math.Inf(1)
		for c, medoid := range medoids {
			if d := distance(item, medoid); d < least {
				cluster, least = c, d
			}
		}
		return cluster, least
	}
	// replace finds the best item for one place among the medoids.
	replace := func(medoids []int, place int) (best []int, least float64) {
		trial, least := slices.Clone(medoids), math.Inf(1)
		for trial[place] = 0; trial[place] < n; trial[place]++ {
			cost := 0.0
			for item := range n {
				_, d := nearest(item, trial)
				cost += d
			}
			if cost < least {
				best, least = slices.Clone(trial), cost
			}
		}
		return best, least
	}

	var medoids []int
	var cost float64
	for place := range k {
		medoids, cost = replace(append(medoids, 0), place)
	}
	for improved := true; improved; {
		improved = false
		current := medoids
		for place := range k {
			if swapped, lower := replace(current, place); lower < cost {
				medoids, cost, improved = swapped, lower, true
			}
		}
	}

	clusters := make([]int, n)
	for item := range clusters {
		clusters[item], _ = nearest(item, medoids)
	}
	return clusters
}
