package diff

import "slices"

// align visits two sequences in order: (i, -1) for a removal, (-1, j) for an insertion, and (i, j)
// for equal elements, or unequal ones at the same spot that are akin.
func align(before, after []int, akin func(i, j int) bool, visit func(i, j int)) {
	i, j := 0, 0
	const end = -1 // equal to no element
	for _, next := range append(commonSubsequence(before, after), end) {
		for ; i < len(before) && before[i] != next; i++ {
			if j < len(after) && after[j] != next && akin(i, j) {
				visit(i, j)
				j++
			} else {
				visit(i, -1)
			}
		}
		for ; j < len(after) && after[j] != next; j++ {
			visit(-1, j)
		}
		if next != end {
			visit(i, j)
			i, j = i+1, j+1
		}
	}
}

// maxTable bounds the quadratic search, which gives the same alignment as Terraform's.
const maxTable = 1 << 18

func commonSubsequence(a, b []int) []int {
	if len(a)*len(b) <= maxTable {
		return longestCommon(a, b)
	}
	head, tail := 0, 0
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for head+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	middle := longestCommon
	x, y := a[head:len(a)-tail], b[head:len(b)-tail]
	if len(x)*len(y) > maxTable {
		middle = commonByOccurrence
	}
	return slices.Concat(a[:head], middle(x, y), a[len(a)-tail:])
}

func longestCommon(a, b []int) []int {
	width := len(b) + 1
	lengths := make([]uint16, (len(a)+1)*width) // at i*width+j, of a[:i] and b[:j]
	for i, x := range a {
		for j, y := range b {
			at := (i+1)*width + j + 1
			if x == y {
				lengths[at] = lengths[at-width-1] + 1
			} else {
				lengths[at] = max(lengths[at-width], lengths[at-1])
			}
		}
	}
	var common []int
	for i, j := len(a), len(b); i > 0 && j > 0; {
		switch {
		case a[i-1] == b[j-1]:
			common = append(common, a[i-1])
			i, j = i-1, j-1
		case lengths[(i-1)*width+j] > lengths[i*width+j-1]:
			i--
		default:
			j--
		}
	}
	slices.Reverse(common)
	return common
}

// commonByOccurrence pairs the nth occurrence of a value in a with its nth in b, and keeps the most
// pairs that do not cross. Without repeated values, that is a longest common subsequence.
func commonByOccurrence(a, b []int) []int {
	places := map[int][]int{}
	for j, value := range b {
		places[value] = append(places[value], j)
	}
	var ends []int // ends[k] is the earliest place in b at which a run of k+1 pairs ends
	previous := make([]int, len(b))
	for _, value := range a {
		if len(places[value]) == 0 {
			continue
		}
		j := places[value][0]
		places[value] = places[value][1:]
		k, _ := slices.BinarySearch(ends, j)
		if k == len(ends) {
			ends = append(ends, j)
		}
		if ends[k] = j; k > 0 {
			previous[j] = ends[k-1]
		}
	}
	common := make([]int, len(ends))
	for k := len(ends) - 1; k >= 0; k-- {
		common[k] = b[ends[k]]
		if k > 0 {
			ends[k-1] = previous[ends[k]]
		}
	}
	return common
}
