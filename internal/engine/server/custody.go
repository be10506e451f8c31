package server

import (
	"fmt"
	"strings"
	"sync"
)

// custody notes, across the plans of one run, which pools a cluster deletes and which have a
// resource of their own. The two are planned in any order, so whichever comes second is refused.
type custody struct {
	mu sync.Mutex
	// deleted is true for a pool that a cluster deletes, and false for one that a resource keeps.
	deleted map[string]bool
}

func (c *custody) forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.deleted = nil
}

// note takes a pool's ID, which is its cluster's followed by "/nodePools/NAME".
func (c *custody) note(id string, deleted bool) error {
	id = strings.Replace(id, "/zones/", "/locations/", 1)
	c.mu.Lock()
	defer c.mu.Unlock()
	if before, noted := c.deleted[id]; noted && before != deleted {
		_, name, _ := strings.Cut(id, "/nodePools/")
		return fmt.Errorf("this plan has the cluster delete node pool %q, and also keeps that pool as a resource of its own. "+
			"To move the pool, apply once with no node_pool blocks at all, which ends their declaration and deletes nothing; "+
			"then put the other blocks back. To delete it, remove its resource", name)
	}
	if c.deleted == nil {
		c.deleted = map[string]bool{}
	}
	c.deleted[id] = deleted
	return nil
}
