package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/roundtrip"
	"github.com/gkeshim/gkeshim/internal/harness/tfconfig"
)

const roundTripHelp = `Examples:
  gkeshim roundtrip before.tf after.tf
  gkeshim roundtrip project/ --var max_nodes=20 --seed prod.yaml
  gkeshim roundtrip report.tf --save-scenario testdata/scenarios/reports/report.txtar

Usage: gkeshim roundtrip [flags] PATH [NEXT ...]

Each path, a folder or a .tf or .tf.json file, is the next version of one
configuration. gkeshim's provider plans and applies its GKE clusters and node pools
against an emulator, from an empty state. The report shows whether the next plan is
empty, the plan, the requests, what happens to running nodes, and what GKE holds.

Exit status: 0 if every step converges, 1 if one does not or is refused, 2 on
bad usage or if the scenario cannot be saved.
`

// loadFlags adds the flags that say how to load a configuration.
func loadFlags(f *flags) *tfconfig.Options {
	options := &tfconfig.Options{Modules: map[string]string{}}
	f.Func("var", "set a variable, as `NAME=VALUE`; repeatable", func(text string) error {
		name, value, ok := strings.Cut(text, "=")
		if name = strings.TrimSpace(name); !ok || name == "" {
			return errors.New("write NAME=VALUE")
		}
		options.Variables = append(options.Variables, tfconfig.Variable{Name: name, Value: value})
		return nil
	})
	f.Func("var-file", "set variables from a tfvars `file`; repeatable", func(path string) error {
		options.Variables = append(options.Variables, tfconfig.Variable{File: path})
		_, err := os.Stat(path)
		return err
	})
	f.Func("module", "read a remote module from a folder, as `SOURCE=DIR`; repeatable", func(text string) error {
		// A source may have an equals sign of its own, as in ?ref=v1.
		at := strings.LastIndexByte(text, '=')
		if at < 1 {
			return errors.New("write SOURCE=DIR")
		}
		options.Modules[text[:at]] = text[at+1:]
		_, err := os.Stat(text[at+1:])
		return err
	})
	return options
}

func roundTrip(ctx context.Context, args []string, c console) int {
	f := newFlags("roundtrip")
	setup := emulatorFlags(f)
	asJSON := f.Bool("json", false, "print the report as JSON")
	defaults := f.Bool("defaults", false, "list the values in the state that are GKE's defaults")
	scenario := f.String("save-scenario", "", "write the run as a scenario to a new `file`")
	options := loadFlags(f)
	paths, code, done := f.parse(args, roundTripHelp, c)
	if done {
		return code
	} else if len(paths) == 0 {
		return c.fail(exitUsage, errors.New("no file given; see gkeshim roundtrip --help"))
	}
	if err := setup.read(c); err != nil {
		return c.fail(exitUsage, err)
	}
	versions := make([]roundtrip.Version, len(paths))
	for i, path := range paths {
		module, err := tfconfig.Load(path, *options)
		if unreadable := new(fs.PathError); errors.As(err, &unreadable) {
			return c.fail(exitUsage, err)
		}
		versions[i] = roundtrip.Version{Name: path, Module: module, Err: err}
	}
	failure := exitFailed
	start := func() (*containertest.Server, error) {
		gke, err := containertest.NewServer(setup.dialects...)
		if err == nil {
			if err = setup.seed(gke.Emulator); err != nil {
				gke.Close()
			}
		}
		if err != nil {
			failure = exitUsage
		}
		return gke, err
	}
	var ticks <-chan time.Time
	if isTerminal(c.err) {
		ticks = time.Tick(time.Second)
	}
	line := &progress{out: c.err, started: time.Now()}
	stop := line.show(ticks)
	report, err := roundtrip.Run(ctx, start, versions, line.set)
	stop()
	if err != nil {
		return c.fail(failure, err)
	}
	code = c.report(report, func() string { return report.Text(*defaults) }, *asJSON, !report.Converged())
	if *scenario == "" {
		return code
	}
	text, err := report.Scenario(ctx, setup.dialects, setup.clusters())
	if text != nil && err != nil {
		c.log("gkeshim: the scenario fails until this is mended: %v", err)
	}
	if text != nil {
		err = saveNew(*scenario, text)
	}
	if err != nil {
		return c.fail(exitUsage, fmt.Errorf("no scenario is saved: %w", err))
	}
	c.log("Saved %s. In a folder under testdata/scenarios, it runs with: go test ./internal/acceptance -run TestScenarios", *scenario)
	return code
}
