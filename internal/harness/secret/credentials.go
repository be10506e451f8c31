package secret

import "github.com/gkeshim/gkeshim/internal/harness/jsontree"

// DropCredentials takes the client key and the password out of a cluster, or of a request or a reply that has one.
func DropCredentials(n jsontree.Node) {
	for _, item := range jsontree.Get[jsontree.List](n, "") {
		DropCredentials(item)
	}
	for key, child := range jsontree.Get[jsontree.Object](n, "") {
		// The "update" of setMasterAuth is a MasterAuth.
		if auth, ok := child.(jsontree.Object); ok && (key == "masterAuth" || key == "update") {
			delete(auth, "clientKey")
			delete(auth, "password")
		}
		DropCredentials(child)
	}
}
