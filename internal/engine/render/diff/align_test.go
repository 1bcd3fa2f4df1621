package diff

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/plumb-tf/plumb/internal/testsupport/seeded"
)

func isSubsequence(part, whole []int) bool {
	for _, value := range whole {
		if len(part) > 0 && part[0] == value {
			part = part[1:]
		}
	}
	return len(part) == 0
}

func TestCommonByOccurrence(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOf(rapid.IntRange(0, 9))
		a, b := values.Draw(t, "a"), values.Draw(t, "b")
		if common := commonByOccurrence(a, b); !isSubsequence(common, a) || !isSubsequence(common, b) {
			t.Fatalf("%v is not common to both", common)
		}
		distinct := rapid.SliceOfDistinct(rapid.IntRange(0, 20), rapid.ID)
		a, b = distinct.Draw(t, "distinct a"), distinct.Draw(t, "distinct b")
		if got, longest := commonByOccurrence(a, b), longestCommon(a, b); len(got) != len(longest) {
			t.Fatalf("%v is shorter than %v", got, longest)
		}
	})
}

func TestLongListsShowOnlyTheirEdits(t *testing.T) {
	before := make([]int, 10000)
	for i := range before {
		before[i] = i
	}
	after := slices.Concat(before[:5], before[6:9000], []int{20000}, before[9000:])
	var edits [][2]int
	align(before, after, func(int, int) bool { return false }, func(i, j int) {
		if i < 0 || j < 0 || before[i] != after[j] {
			edits = append(edits, [2]int{i, j})
		}
	})
	if want := [][2]int{{5, -1}, {-1, 8999}}; !slices.Equal(edits, want) {
		t.Errorf("got %v, want %v", edits, want)
	}
}
