package managed

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// checkNames refuses a pool that has both a name and a prefix, unless it exists: ignore_changes hands both back.
func checkNames(_ context.Context, d *schema.ResourceDiff, _ any) error {
	check := func(pool cty.Value, path string) error {
		if name, prefix := writtenText(pool, "name"), writtenText(pool, "name_prefix"); name != "" && prefix != "" {
			return fmt.Errorf("%sname (%q) and name_prefix (%q) are both written: remove one", path, name, prefix)
		}
		return nil
	}
	var problems []error
	if before, _ := d.GetChange("name"); d.Id() == "" || before != writtenText(d.GetRawConfig(), "name") {
		problems = append(problems, check(d.GetRawConfig(), ""))
	}
	for i, pool := range poolBlocks(d.GetRawConfig()) {
		if err := check(pool, poolPath(i)); err != nil && (d.Id() == "" || !hadPool(d, pool)) {
			problems = append(problems, err)
		}
	}
	return errors.Join(problems...)
}

// replaceForPrefix replaces a pool resource whose name_prefix changes. The state of an
// import has none, so there a prefix that the name starts with is only noted.
func replaceForPrefix(_ context.Context, d *schema.ResourceDiff, _ any) error {
	if d.Id() == "" || !d.HasChange("name_prefix") && d.NewValueKnown("name_prefix") {
		return nil
	}
	before, _ := d.GetChange("name_prefix")
	if before == "" && strings.HasPrefix(get[string](d, "name"), get[string](d, "name_prefix")) {
		return nil
	}
	return d.ForceNew("name_prefix")
}
