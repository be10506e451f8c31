package main

import (
	"fmt"
	"strings"
	"sync"

	"github.com/gkeshim/gkeshim/container/containertest"
	"github.com/gkeshim/gkeshim/internal/harness/textfile"
)

// setup is how the command line sets up an emulator.
type setup struct {
	dialects []containertest.Dialect
	seeds    []seedFile
}
type seedFile struct {
	path string
	read func() ([]byte, error)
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
	f.Func("seed", "start with the clusters in a `file` from: gcloud container clusters describe --format=json; repeatable",
		func(path string) error {
			s.seeds = append(s.seeds, seedFile{path, sync.OnceValues(func() ([]byte, error) { return textfile.Read(path) })})
			return nil
		})
	return s
}

func (s *setup) seed(e *containertest.Emulator) error {
	for _, file := range s.seeds {
		text, err := file.read()
		if err != nil {
			return err
		}
		if err := e.Seed(text); err != nil {
			return fmt.Errorf("%s: %w", file.path, err)
		}
	}
	return nil
}
