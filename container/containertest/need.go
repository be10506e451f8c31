package containertest

// need is what one setting needs of another. Requests in the wrong order leave it unmet in between.
type need struct {
	unmet   func(resource object) bool
	message string
}

// checkNeeds refuses a write that leaves a need unmet. One that was unmet before,
// in a seed or through Set, blocks nothing. A create has no before, and a delete no after.
func checkNeeds(needs []need, before, after object) error {
	for _, n := range needs {
		if len(after) > 0 && n.unmet(after) && (len(before) == 0 || !n.unmet(before)) {
			return invalid("%s", n.message)
		}
	}
	return nil
}
