package managed

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"golang.org/x/sync/errgroup"

	"github.com/gkeshim/gkeshim/internal/engine/calls"
)

// GKE does not report a pool's size. Compute Engine has it, in one instance group manager for each zone.

const (
	parallelSizeReads = 8
	// sizeTimeout keeps a refresh from waiting out Compute Engine's rate limit.
	sizeTimeout = time.Minute
)

// managerName is the part of a manager's URL that is asked for. The host is never taken from a reply.
var managerName = regexp.MustCompile(`projects/[^/]+/zones/[^/]+/instanceGroupManagers/[^/]+$`)

// instanceGroups returns the URLs of the managers' groups, each of which has its manager's name.
func instanceGroups(managers []string) []string {
	groups := make([]string, len(managers))
	for i, url := range managers {
		groups[i] = strings.Replace(url, "/instanceGroupManagers/", "/instanceGroups/", 1)
	}
	return groups
}

// readCounts returns the mean size of each pool's groups. A pool that is missing
// from the result keeps its last count, and a warning says why.
func (c connection) readCounts(ctx context.Context, pools []heldPool) (map[string]int, diag.Diagnostics) {
	ctx, cancel := context.WithTimeout(ctx, sizeTimeout)
	defer cancel()
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(parallelSizeReads)
	var mu sync.Mutex
	counts := map[string]int{}
	for _, pool := range pools {
		reads.Go(func() error {
			count, found, err := c.readCount(ctx, pool)
			mu.Lock()
			defer mu.Unlock()
			if found {
				counts[pool.name] = count
			}
			return err
		})
	}
	if err := reads.Wait(); err != nil {
		return counts, warning("node_count was not read, and keeps its last value", fmt.Sprintf(
			"A resize made elsewhere will not show in the plan of %s: %s. Set ignore_node_count_changes to stop asking.", c.id, err))
	}
	return counts, nil
}

func (c connection) readCount(ctx context.Context, pool heldPool) (count int, found bool, err error) {
	var nodes, groups int
	for _, url := range pool.managers {
		name := managerName.FindString(url)
		switch {
		case name == "", strings.Contains(name, "/instanceGroupManagers/gk3-"):
			continue // Autopilot's groups are hidden from their project
		case c.compute.Endpoint == "":
			return 0, false, errors.New("the provider has a custom endpoint for GKE and none for Compute Engine")
		}
		manager, err := calls.Get[struct {
			TargetSize int `json:"targetSize"`
		}](ctx, c.compute, name)
		if calls.NotFound(err) {
			continue // GKE lists a group for a while after it is gone
		} else if err != nil {
			return 0, false, err
		}
		nodes, groups = nodes+manager.TargetSize, groups+1
	}
	return nodes / max(groups, 1), groups > 0, nil
}
