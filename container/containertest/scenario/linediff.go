package scenario

import (
	"slices"
	"strings"
)

// lineDiff shows both texts whole, with "-" before a line that only the first
// has and "+" before one that only the second has. It ignores blank lines,
// comments and spacing, as a scenario does. go-cmp would shorten long texts.
func lineDiff(before, after string) string {
	meaningful := func(text string) []string {
		return slices.DeleteFunc(strings.Split(text, "\n"), func(one string) bool { return len(lines(one)) == 0 })
	}
	a, b := meaningful(before), meaningful(after)
	keysA, keysB := lines(before), lines(after)
	// shared[i][j] is the length of the longest common subsequence of a[i:] and b[j:].
	shared := make([][]int32, len(a)+1)
	for i := len(a); i >= 0; i-- {
		shared[i] = make([]int32, len(b)+1)
		for j := len(b) - 1; j >= 0 && i < len(a); j-- {
			if shared[i][j] = max(shared[i+1][j], shared[i][j+1]); keysA[i] == keysB[j] {
				shared[i][j] = shared[i+1][j+1] + 1
			}
		}
	}
	var out strings.Builder
	for i, j := 0, 0; i < len(a) || j < len(b); {
		switch {
		case i < len(a) && j < len(b) && keysA[i] == keysB[j]:
			out.WriteString("  " + b[j] + "\n")
			i, j = i+1, j+1
		case j == len(b) || i < len(a) && shared[i+1][j] >= shared[i][j+1]:
			out.WriteString("- " + a[i] + "\n")
			i++
		default:
			out.WriteString("+ " + b[j] + "\n")
			j++
		}
	}
	return out.String()
}
