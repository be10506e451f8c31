package model

import "errors"

// Table pairs a table's rows with their compiled form. container.Table is
// defined as one, which lets expand and flatten reach the nodes while the
// public type shows nothing.
type Table[Rows any] struct {
	rows *Rows
	root *Node
}

// NewTable pairs rows with the nodes compiled from them.
func NewTable[Rows any](rows *Rows, root *Node) Table[Rows] {
	return Table[Rows]{rows, root}
}

// Rows returns the rows that the table was compiled from.
func (t Table[Rows]) Rows() *Rows { return t.rows }

// Root returns the compiled table.
func (t Table[Rows]) Root() (*Node, error) {
	if t.root == nil {
		return nil, errors.New("the container.Table is empty: start from container.NodePool or another constructor")
	}
	return t.root, nil
}
