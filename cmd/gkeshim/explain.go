package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gkeshim/gkeshim/internal/harness/effect"
	"github.com/gkeshim/gkeshim/internal/harness/explain"
)

const explainHelp = `Examples:
  terraform plan -out=tfplan && terraform show -json tfplan | gkeshim explain -
  gkeshim explain plan.json --markdown --fail-on recreates-nodes

Usage: gkeshim explain [flags] PLAN.json

Says what applying a plan of the Google provider will do to each GKE cluster and
node pool, worst first, and which attributes cause it. "-" is standard input.

Exit status: 0, or 1 if a change reaches the level of --fail-on, or 2 on bad
usage or input.
`

func explainPlan(args []string, c console) int {
	f := newFlags("explain")
	asJSON := f.Bool("json", false, "print the report as JSON")
	markdown := f.Bool("markdown", false, "print the report as Markdown, for a pull request's comment")
	var level effect.Kind
	f.Func("fail-on", fmt.Sprintf("exit with 1 if a change is at this `level` or worse; what is unknown counts as %s\n%v", effect.Recreates, effect.Levels()),
		func(name string) error {
			if level = effect.Kind(name); !slices.Contains(effect.Levels(), level) {
				return fmt.Errorf("the levels are %v", effect.Levels())
			}
			return nil
		})
	operands, code, done := f.parse(args, explainHelp, c)
	switch {
	case done:
		return code
	case len(operands) != 1:
		return f.wrongOperands(c, "one plan, or - for standard input")
	case *asJSON && *markdown:
		return c.fail(exitUsage, errors.New("--json and --markdown cannot be used together"))
	}
	report, err := load(c, operands[0], explain.MaxSize, explain.Plan)
	if err != nil {
		return c.fail(exitUsage, err)
	}
	text := report.Text
	if *markdown {
		text = report.Markdown
	}
	return c.report(report, text, *asJSON, level != "" && report.Reaches(level))
}
