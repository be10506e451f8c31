package meaning

// Removal is container.Removal.
type Removal struct {
	Stays bool
	Guard string
	To    Value
	By    []string
}
