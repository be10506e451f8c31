package main

import (
	"context"

	"github.com/gkeshim/gkeshim/internal/harness/check"
	"github.com/gkeshim/gkeshim/internal/harness/fleet"
	"github.com/gkeshim/gkeshim/internal/harness/tfconfig"
)

const checkHelp = `Examples:
  gcloud container clusters list --format=json | gkeshim check -
  gcloud container clusters describe prod --location us-central1 > prod.yaml
  gkeshim check prod.yaml infrastructure/ --var-file prod.tfvars

Usage: gkeshim check [flags] DESCRIPTION [CONFIGURATION]

Lists the node pools whose CPU limits are off, and whose each taint and label is.
The description is gcloud's describe or list, of clusters or pools, in YAML or
JSON; "-" is standard input. With a Terraform folder or file, it also says what
is declared and missing, different, or there and undeclared.

Exit status: 0, or 1 if there is a finding, or 2 on bad usage or input.
`

func checkFleet(ctx context.Context, args []string, c console) int {
	f := newFlags("check")
	asJSON := f.Bool("json", false, "print the report as JSON")
	options := loadFlags(f)
	operands, code, done := f.parse(args, checkHelp, c)
	if done {
		return code
	} else if len(operands) < 1 || len(operands) > 2 {
		return f.wrongOperands(c, "one description, and at most one configuration")
	}
	described, err := load(c, operands[0], fleet.MaxSize, fleet.Read)
	var module *tfconfig.Module
	if err == nil && len(operands) == 2 {
		module, err = tfconfig.Load(operands[1], *options)
	}
	var report check.Report
	if err == nil {
		report, err = check.Run(ctx, described, module)
	}
	if err != nil {
		return c.fail(exitUsage, err)
	}
	return c.report(report, report.Text, *asJSON, report.HasFindings())
}
