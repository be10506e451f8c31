package containertest

import (
	"fmt"

	"github.com/google/uuid"
)

// touch gives a resource its next etag. It derives from the last, so that the
// same requests always give the same etags.
func touch(resource object) {
	resource["etag"] = uuid.NewSHA1(uuid.NameSpaceURL, fmt.Append(nil, resource["name"], resource["etag"])).String()
}

// checkEtag refuses a request that was built from an older version of held.
func checkEtag(sent, held object) error {
	if sent["etag"] == nil || sent["etag"] == held["etag"] {
		return nil
	}
	return aborted("The etag does not match the current one.")
}
