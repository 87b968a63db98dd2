// Package random derives independent random streams from one seed.
package random

import (
	"hash/fnv"
	"math/rand/v2"
)

// Stream returns the generator for the item with the given index. A result drawn
// from it does not depend on the thread or shard that handles the item.
func Stream(seed uint64, index int) *rand.Rand {
	return rand.New(rand.NewPCG(scramble(seed), scramble(scramble(seed)+uint64(index))))
}

// Keyed returns the generator for the sample or feature with the given ID. A
// result drawn from it does not depend on the order of rows or columns either.
func Keyed(seed uint64, id string) *rand.Rand {
	source := keyed(seed, id)
	return rand.New(&source)
}

// Lot is the first number that Keyed would draw.
func Lot(seed uint64, id string) uint64 {
	source := keyed(seed, id)
	return source.Uint64()
}

func keyed(seed uint64, id string) rand.PCG {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(id)) // a hash never fails
	return *rand.NewPCG(scramble(scramble(seed)^hash.Sum64()), scramble(hash.Sum64()))
}

// scramble is the SplitMix64 finaliser (Steele, Lea and Flood 2014), which sends
// neighbouring integers to unrelated states.
func scramble(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
