package tfconfig

import (
	"bytes"
	"encoding/json"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// HCL's parsers and evaluator recurse without a limit of their own.
const (
	maxSize    = 1 << 20
	maxNesting = 200
	// maxRepeats bounds one count or for_each, and maxBlocks what they expand to.
	maxRepeats = 1000
	maxBlocks  = 20000
)

func checkLimits(top hcl.Range, text []byte, isJSON bool) error {
	switch {
	case len(text) > maxSize:
		return failf(top, "larger than the limit of %d MiB", maxSize>>20)
	case isJSON:
		return checkJSONNesting(top, text)
	default:
		tokens, _ := hclsyntax.LexConfig(text, top.Filename, hcl.InitialPos)
		return checkNesting(tokens)
	}
}

func tooDeep(where hcl.Range) error {
	return failf(where, "nested deeper than the limit of %d levels", maxNesting)
}

func checkJSONNesting(where hcl.Range, text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	for depth := 0; depth <= maxNesting; {
		token, err := decoder.Token()
		switch token {
		case json.Delim('{'), json.Delim('['):
			depth++
		case json.Delim('}'), json.Delim(']'):
			depth--
		}
		if text, ok := token.(string); ok {
			// Strings are templates in Terraform's JSON.
			tokens, _ := hclsyntax.LexTemplate([]byte(text), where.Filename, hcl.InitialPos)
			if checkNesting(tokens) != nil {
				break
			}
		}
		if err != nil {
			if bytes.Count(text[decoder.InputOffset():], []byte("["))+bytes.Count(text[decoder.InputOffset():], []byte("{")) > maxBlocks {
				return failf(where, "not valid JSON: %v", err)
			}
			return nil // the parser words it better
		}
	}
	where.Start.Line += bytes.Count(text[:decoder.InputOffset()], []byte("\n"))
	return tooDeep(where)
}

// checkNesting counts open brackets, and the operators of each unfinished
// expression, since a chain of those nests just as deep.
func checkNesting(tokens hclsyntax.Tokens) error {
	type level struct {
		opener    hclsyntax.TokenType
		operators int
	}
	levels, depth := []level{{opener: hclsyntax.TokenOBrace}}, 0
	for _, token := range tokens {
		top := &levels[len(levels)-1]
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			levels, depth = append(levels, level{opener: token.Type}), depth+1
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			if len(levels) > 1 {
				levels, depth = levels[:len(levels)-1], depth-1-top.operators
			}
		case hclsyntax.TokenComma, hclsyntax.TokenNewline, hclsyntax.TokenComment:
			if token.Type == hclsyntax.TokenComma || top.opener == hclsyntax.TokenOBrace {
				top.operators, depth = 0, depth-top.operators
			}
		case hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenPlus, hclsyntax.TokenStar, hclsyntax.TokenSlash,
			hclsyntax.TokenPercent, hclsyntax.TokenQuestion, hclsyntax.TokenAnd, hclsyntax.TokenOr:
			top.operators, depth = top.operators+1, depth+1
		}
		if depth > maxNesting {
			return tooDeep(token.Range)
		}
	}
	return nil
}
