package sdk

import (
	"maps"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// Note names a text that travels with a ResourceData during one callback, which may
// have no context to carry it. It rides in the connection info, which is never stored.
type Note string

func (n Note) key() string { return "gkeshim." + string(n) }

// Get returns the text, or "" if there is none or d is nil.
func (n Note) Get(d *schema.ResourceData) string {
	if d == nil {
		return ""
	}
	return d.ConnInfo()[n.key()]
}

// Set stores a text, and returns a function that restores the one before it.
func (n Note) Set(d *schema.ResourceData, text string) (restore func()) {
	before, info := n.Get(d), map[string]string{}
	maps.Copy(info, d.ConnInfo())
	if info[n.key()] = text; text == "" {
		delete(info, n.key())
	}
	d.SetConnInfo(info)
	return func() { n.Set(d, before) }
}
