package roundtrip

import (
	"encoding/json"
	"net/http"
	"slices"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/driver"
	"github.com/gkeshim/gkeshim/internal/harness/effect"
	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// Report is the output of `gkeshim roundtrip --json`. Its field names are a promise.
type Report struct {
	Steps []Step `json:"steps"`

	draft draft
}

// Step is what happened to one file or folder.
type Step struct {
	File string `json:"file"`
	// Converged means that the step was applied and the next plan is empty.
	Converged bool      `json:"converged"`
	Errors    []string  `json:"errors"`
	Warnings  []string  `json:"warnings"`
	Notes     []string  `json:"notes"`
	Skipped   []string  `json:"skipped"`
	Plan      []Change  `json:"plan"`
	Requests  []Request `json:"requests"`
	Effects   []Effect  `json:"effects"`
	// Held has what inspect.Covered picks and what the step changed, by "CLUSTER" or "CLUSTER/POOL".
	Held map[string]jsontree.Object `json:"held"`
	// Defaults and Kept split the state's unwritten values, by address and path,
	// into those that GKE chose and those that an earlier step wrote.
	Defaults map[string]Values `json:"defaults"`
	Kept     map[string]Values `json:"kept"`
	// EffectiveTaints is keyed by a pool's address, or by a cluster's with "/POOL" after it.
	EffectiveTaints map[string]jsontree.List `json:"effective_taints"`
	NextPlan        []Change                 `json:"next_plan"`

	// hadNodes means that GKE held something before the step.
	hadNodes bool
}

// Values holds JSON by attribute path.
type Values map[string]json.RawMessage

// Change is the plan for one resource.
type Change struct {
	Address string               `json:"address"`
	Action  driver.Action        `json:"action"`
	Changes []inspect.Difference `json:"changes"`
	// ReplacedFor has the attributes that force a replacement.
	ReplacedFor []string `json:"replaced_for,omitempty"`
}

// Effect is what some of a step's changes do to the nodes of one "CLUSTER" or "CLUSTER/POOL".
type Effect struct {
	Resource string      `json:"resource"`
	Kind     effect.Kind `json:"effect"`
	// Causes has the attributes that force a replacement or that were not run, or else the fields of the requests.
	Causes []string `json:"causes"`
}

// Request is one write to GKE.
type Request struct {
	Method string        `json:"method"`
	Path   string        `json:"path"`
	Body   jsontree.Node `json:"body"`

	refused bool
}

// TakeRequests returns the writes that an emulator has had since it was last asked.
func TakeRequests(e *containertest.Emulator) []Request {
	requests := []Request{}
	for _, w := range inspect.Writes(e) {
		body, _ := jsontree.Parse(w.Body) // a DELETE has none
		requests = append(requests, Request{w.Method, w.Path, body, w.Status >= http.StatusBadRequest})
	}
	return requests
}

// Converged reports whether every step did.
func (r Report) Converged() bool {
	return !slices.ContainsFunc(r.Steps, func(s Step) bool { return !s.Converged })
}
