package containertest

import "github.com/gkeshim/gkeshim/internal/harness/jsontree"

// nodeMetadata is how v1beta1's older field spells each workload metadata mode.
var nodeMetadata = map[string]string{"GCE_METADATA": "EXPOSE", "GKE_METADATA": "GKE_METADATA_SERVER"}

func (e *Emulator) setWorkloadMetadata(config, sent object) {
	for mode, older := range nodeMetadata {
		if sent["nodeMetadata"] == older && e.speaks(NodeMetadataWins) {
			sent["mode"] = mode
			delete(sent, "nodeMetadata")
		}
	}
	config["workloadMetadataConfig"] = sent
}

// withNodeMetadata returns a reply with the older field beside each mode, if the dialect has it.
func (e *Emulator) withNodeMetadata(at *call, reply object) object {
	if at.version == "v1beta1" && e.speaks(NodeMetadataWins) {
		reply = jsontree.Copy(reply)
		addNodeMetadata(reply)
	}
	return reply
}

func addNodeMetadata(n node) {
	switch n := n.(type) {
	case list:
		for _, item := range n {
			addNodeMetadata(item)
		}
	case object:
		if older := nodeMetadata[jsontree.Get[string](n, "workloadMetadataConfig.mode")]; older != "" {
			jsontree.Ensure(n, "workloadMetadataConfig")["nodeMetadata"] = older
		}
		for _, value := range n {
			addNodeMetadata(value)
		}
	}
}
