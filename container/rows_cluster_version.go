package container

import (
	"regexp"
	"slices"
	"strconv"
)

func clusterVersionRows() []Field {
	return []Field{
		{
			Name: "min_master_version", API: "initialClusterVersion", Type: String,
			Update: "desiredMasterVersion", Request: Request{InputOnly: true}, Effect: RestartsControlPlane,
			Quirks:      []Quirk{OnUpdate(upgradeOnlyIfOlder)},
			Description: "The oldest version that the control plane may have. One that is older is upgraded, and none is downgraded.",
			Docs:        Docs{Absent: "the release channel's default"},
		},
		{
			Name: "master_version", API: "currentMasterVersion", Type: String, Mode: Output, Follows: []string{"min_master_version"},
			Description: "The version that the control plane has.",
		},
	}
}

func upgradeOnlyIfOlder(o Outgoing) {
	floor := o.Request.Text("desiredMasterVersion")
	numbers := versionNumbers(floor)
	// Only GKE knows what an alias such as "latest" stands for.
	if floor == "" || numbers != nil && slices.Compare(versionNumbers(o.Held.Text("currentMasterVersion")), numbers) >= 0 {
		o.Request.Delete("desiredMasterVersion")
	}
}

var digits = regexp.MustCompile(`[0-9]+`)

// versionNumbers returns 1, 33, 5 and 100 for "1.33.5-gke.100".
func versionNumbers(version string) (numbers []int) {
	for _, text := range digits.FindAllString(version, -1) {
		n, _ := strconv.Atoi(text) // one that is too large reads as the largest
		numbers = append(numbers, n)
	}
	return numbers
}
