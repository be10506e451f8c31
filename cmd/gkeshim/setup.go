package main

import (
	"fmt"
	"strings"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/fleet"
	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
)

// setup is how the command line sets up an emulator.
type setup struct {
	dialects []containertest.Dialect
	paths    []string
	// seeds has the clusters of the files, once read has run.
	seeds fleet.Fleet
}

func emulatorFlags(f *flags) *setup {
	s := new(setup)
	f.Func("dialect", fmt.Sprintf("make the emulator differ in the `named` way; repeatable, or a list with commas\n%v", containertest.Dialects()),
		func(names string) error {
			for name := range strings.SplitSeq(names, ",") {
				s.dialects = append(s.dialects, containertest.Dialect(strings.TrimSpace(name)))
			}
			return nil
		})
	f.Func("seed", "start with the clusters or pools in a `file` from gcloud's describe or list, in YAML or JSON; repeatable",
		func(path string) error {
			s.paths = append(s.paths, path)
			return nil
		})
	return s
}

// read is apart from seed, since a file may be a pipe and a round trip may start over.
func (s *setup) read(c console) error {
	for _, path := range s.paths {
		if _, err := load(c, path, fleet.MaxSize, func(text []byte) (*fleet.Fleet, error) { return &s.seeds, s.seeds.Add(text) }); err != nil {
			return err
		}
	}
	return nil
}

func (s *setup) clusters() (bodies jsontree.List) {
	for _, cluster := range s.seeds.Clusters {
		bodies = append(bodies, cluster.Body)
	}
	return bodies
}

func (s *setup) seed(e *containertest.Emulator) error {
	for _, cluster := range s.clusters() {
		if err := e.Seed([]byte(jsontree.Format(cluster))); err != nil {
			return fmt.Errorf("--seed: %w", err)
		}
	}
	return nil
}
