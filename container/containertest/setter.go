package containertest

import (
	"fmt"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// asUpdate returns a setter that does what one field of clusters.update does.
func asUpdate(field, updateField string) func(*Emulator, *call, *cluster) error {
	return func(e *Emulator, at *call, c *cluster) error {
		if at.body[field] == nil {
			return invalid("The request must have %s.", field)
		}
		touch(c.body)
		return e.updateClusterField(at, c, object{updateField: at.body[field]}, updateField)
	}
}

func (*Emulator) setLegacyAbac(at *call, c *cluster) error {
	touch(c.body)
	setFlag(jsontree.Ensure(c.body, "legacyAbac"), "enabled", at.body["enabled"] == true)
	return nil
}

func (*Emulator) setResourceLabels(at *call, c *cluster) error {
	// A seed may have no fingerprint, and a client then has none to send.
	if sent, held := jsontree.Get[string](at.body, "labelFingerprint"), jsontree.Get[string](c.body, "labelFingerprint"); held != "" && sent != held {
		return failedPrecondition(fmt.Sprintf("Labels could not be set due to fingerprint mismatch (expected %q, got %q).", held, sent))
	}
	touch(c.body)
	setClusterLabels(c.body, jsontree.Get[object](at.body, "resourceLabels"))
	return nil
}

func setClusterLabels(body, labels object) {
	put(body, "resourceLabels", labels)
	body["labelFingerprint"] = fmt.Sprintf("%08x", checksum(jsontree.Format(body["resourceLabels"])))
}
