package fleet

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gkeshim/gkeshim/internal/harness/jsontree"
	"github.com/gkeshim/gkeshim/internal/harness/textfile"
)

var (
	startsAsJSON = regexp.MustCompile(`^\s*[\[{]`)
	// Cloud Shell prints a table as a list of "NAME: ..." lines.
	startsAsTable = regexp.MustCompile(`^\s*NAME[: ] `)
)

// decode returns each document of a file.
func decode(text []byte) (documents jsontree.List, err error) {
	if startsAsTable.Match(text) {
		return nil, errors.New("this is gcloud's table, which lacks the pools' settings")
	}
	next := yamlDocuments(text)
	if startsAsJSON.Match(text) {
		next = jsonDocuments(text)
	}
	for {
		switch document, err := next(); {
		case errors.Is(err, io.EOF):
			return documents, nil
		case err != nil:
			return nil, err
		case document != nil:
			documents = append(documents, document)
		}
	}
}

func jsonDocuments(text []byte) func() (jsontree.Node, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return func() (n jsontree.Node, err error) {
		if err = decoder.Decode(&n); err != nil {
			err = fmt.Errorf("not valid JSON: %w", textfile.Locate(text, err))
		}
		return n, err
	}
}

func yamlDocuments(text []byte) func() (jsontree.Node, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	return func() (jsontree.Node, error) {
		var document yaml.Node
		if err := decoder.Decode(&document); err != nil {
			return nil, err
		}
		return fromYAML(document.Content[0])
	}
}

// fromYAML keeps to JSON's types. Decoding into a map would make a time of a label such as 2024-1-1, which gcloud does not quote.
func fromYAML(n *yaml.Node) (jsontree.Node, error) {
	children := make(jsontree.List, len(n.Content))
	for i, child := range n.Content {
		var err error
		if children[i], err = fromYAML(child); err != nil {
			return nil, err
		}
	}
	switch {
	case n.Kind == yaml.AliasNode:
		return nil, fmt.Errorf("line %d has a YAML alias, which gcloud does not write", n.Line)
	case n.Kind == yaml.SequenceNode:
		return children, nil
	case n.Kind == yaml.MappingNode:
		object := jsontree.Object{}
		for i := 0; i < len(children); i += 2 {
			key := n.Content[i]
			if _, twice := object[key.Value]; twice {
				return nil, fmt.Errorf("line %d has %q again, as when two descriptions lack a --- line between them", key.Line, key.Value)
			}
			object[key.Value] = children[i+1]
		}
		return object, nil
	case n.Tag == "!!null":
		return nil, nil
	case slices.Contains([]string{"!!bool", "!!int", "!!float"}, n.Tag):
		if value, err := jsontree.Parse([]byte(strings.ToLower(n.Value))); err == nil {
			return value, nil
		}
	}
	return n.Value, nil
}
