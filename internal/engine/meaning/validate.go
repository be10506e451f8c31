package meaning

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Stage says how much a Validator has to go by.
type Stage uint8

// The stages.
const (
	// Validating has the configuration alone. It leaves ranges to the schema.
	Validating Stage = iota
	// Planning has the prior state too. It repeats the checks of Validating and
	// of the schema, which bridges skip, but only on what changes: ignore_changes
	// and late initialisation put GKE's own values into a configuration.
	Planning
	// PlanningUnsure is for a configuration that was inferred from a plan, in
	// which unknown and unwritten values read as zero. Only ranges are checked.
	PlanningUnsure
)

// Finding is one mistake, or one warning.
type Finding struct {
	// Path is that of the attribute to point at, and Name its last step.
	Path, Name string
	Err        error
	Warn       bool
}

// Validator checks what is written against the rows, and collects its findings.
type Validator struct {
	Stage Stage
	// Undecided reports whether, since it was last called, the kind of pool or cluster
	// could not be told because of an unknown value. A rule that asked for it has to wait.
	Undecided func() bool

	Findings []Finding
}

func (v *Validator) report(block, child string, err error, warn bool) {
	name, _, _ := strings.Cut(child, ".")
	if block != "" {
		err = fmt.Errorf("%s: %w", block, err)
	}
	v.Findings = append(v.Findings, Finding{Join(block, name), name, err, warn})
}

// Block checks one block, whose attributes are at path. It does not go inside
// the children that skip picks, since their surroundings may differ.
func (v *Validator) Block(s Scope, path string, skip func(child int) bool) {
	if s.Config.State != Known {
		return
	}
	for _, rule := range s.Row.Rules {
		if !v.runs(rule, s) {
			continue
		}
		v.Undecided()
		if err := rule.Check(s); err != nil && !v.Undecided() {
			v.report(path, rule.Reads[0], err, rule.Warn)
		} else if err == nil && v.Stage == Planning && !rule.AtPlan {
			v.checkBesideHeld(rule, s, path)
		}
	}
	for i, f := range s.Row.Fields {
		child := s.child(i)
		v.checkSettable(child, s.Prior.State == Null, path)
		if child.Config.State != Known {
			continue
		}
		v.checkValue(child, path)
		if v.Stage != PlanningUnsure {
			v.checkOneOf(s, i, path)
			v.checkKeys(child, path)
		}
		switch {
		case skip != nil && skip(i):
		case f.Type == Block:
			v.Block(child, Join(path, f.Name+".0"), nil)
		case f.Type == Blocks:
			v.entries(child, Join(path, f.Name))
		}
	}
}

// checkBesideHeld runs a rule again with the numbers and durations that stay as GKE has
// them, or by default. It only warns, since GKE may adjust what nobody wrote.
func (v *Validator) checkBesideHeld(rule Rule, s Scope, path string) {
	planned, filled := s.Row.ProposeFields(s.Config, s.Prior), s
	for _, name := range rule.Reads {
		row, steps := s.Row.Find(name)
		if row == nil || row.Type != Int && row.Type != Duration || row.Request.OnlyWith.Row != "" || !row.Blank(s.Config.Descend(steps)) {
			continue
		}
		if stays := row.Effective(planned.Descend(steps)); !stays.Zero() && !row.Ignores(stays) {
			filled.Config = s.Row.With(filled.Config, steps, stays)
		}
	}
	if err := rule.Check(filled); err != nil {
		v.report(path, rule.Reads[0], fmt.Errorf("%w, counting what GKE holds for the one that is not written", err), true)
	}
}

func (v *Validator) runs(rule Rule, s Scope) bool {
	reads := func(test func(Scope) bool) bool {
		return slices.ContainsFunc(rule.Reads, func(path string) bool { return test(s.At(path)) })
	}
	switch {
	case v.Stage == PlanningUnsure, reads(func(s Scope) bool { return !s.Config.WhollyKnown() }):
		return false
	case v.Stage == Validating:
		return !rule.AtPlan
	default:
		return rule.AtPlan || !rule.Warn && (s.Prior.State == Null || reads(Scope.Changed))
	}
}

func (v *Validator) checkValue(s Scope, path string) {
	if v.Stage == Validating || s.Row.Allowed() == "" && s.Row.Check.Keys == nil {
		return
	}
	if v.Stage == PlanningUnsure && s.Row.Type.Scalar() && s.Config.Zero() {
		return
	}
	at := Join(path, s.Row.Name)
	for _, violation := range s.Row.Violations(s.Config, at) {
		if s.Changed() {
			v.Findings = append(v.Findings, Finding{Path: at, Name: s.Row.Name, Err: errors.New(violation)})
		}
	}
}

// checkSettable refuses a change that the place does not allow. Writing what
// GKE has there anyway is no change.
func (v *Validator) checkSettable(s Scope, creating bool, path string) {
	r := s.Row
	if v.Stage != Planning || r.Variant.Settable == Always || r.Variant.Settable == Overridden || !s.Config.WhollyKnown() || !s.Changed() {
		return
	}
	if creating && (r.Variant.Settable == AtCreation || r.Ignores(s.Config) || r.IsDefault(s.Config)) {
		return
	}
	what := "overriding " + r.Name
	if r.IsUnset(s.Config) {
		what = "removing " + r.Name
	} else if r.Type.Scalar() {
		what += " = " + r.Format(s.Config)
	}
	v.report(path, r.Name, fmt.Errorf("%s is not allowed on %s", what, r.Variant.Place.Name), false)
}

func (v *Validator) checkOneOf(s Scope, i int, path string) {
	f := s.Row.Fields[i]
	if f.OneOf == "" || !f.IsSet(s.Config.At(i)) {
		return
	}
	for j, other := range s.Row.Fields[:i] {
		if other.OneOf == f.OneOf && other.IsSet(s.Config.At(j)) {
			v.report(path, f.Name, fmt.Errorf("%s and %s cannot both be set", other.Name, f.Name), false)
		}
	}
}

func (v *Validator) checkKeys(s Scope, path string) {
	r := s.Row
	if r.Key == nil {
		return
	}
	seen := make(map[string]bool, len(s.Config.Items))
	for _, entry := range s.Config.Items {
		if r.Skipped(entry) || slices.ContainsFunc(r.Key, func(k int) bool { return entry.At(k).State != Known }) {
			continue
		}
		if id := r.Identity(entry); !seen[id] {
			seen[id] = true
			continue
		}
		parts := make([]string, len(r.Key))
		for i, k := range r.Key {
			parts[i] = r.Fields[k].Name + " " + strconv.Quote(entry.At(k).Str)
		}
		v.report(path, r.Name, errors.New("more than one "+r.Name+" block has "+strings.Join(parts, " and ")), false)
	}
}

func (v *Validator) entries(s Scope, path string) {
	if v.Stage != Validating && !s.Changed() {
		return
	}
	priors := s.Row.ByIdentity(s.Prior)
	for i, entry := range s.Config.Items {
		var prior Value
		if s.Row.Keyed() {
			prior = priors[s.Row.Identity(entry)]
		}
		if !s.Row.Skipped(entry) {
			v.Block(Scope{s.Row, entry, prior, s.Where}, Join(path, strconv.Itoa(i)), nil)
		}
	}
}
