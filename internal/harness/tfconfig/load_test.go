package tfconfig_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	"golang.org/x/tools/txtar"

	"github.com/gkeshim/gkeshim/internal/harness/inspect"
	"github.com/gkeshim/gkeshim/internal/harness/rig"
	"github.com/gkeshim/gkeshim/internal/harness/tfconfig"
)

// thing declares a resource whose one attribute, v, is text.
func thing(name, expression string) string {
	return fmt.Sprintf("resource \"x_thing\" %q {\nv = %s\n}\n", name, expression)
}

// evaluate loads a folder, in which the text before the first marker is main.tf.
// It returns a line for each instance, note and error.
func evaluate(t *testing.T, folder string, options tfconfig.Options) string {
	t.Helper()
	t.Chdir(t.TempDir())
	archive := txtar.Parse([]byte(folder))
	for _, f := range append(archive.Files, txtar.File{Name: "main.tf", Data: archive.Comment}) {
		rig.Check(t, os.MkdirAll(filepath.Dir(f.Name), 0o700))
		rig.Check(t, os.WriteFile(f.Name, f.Data, 0o600))
	}
	module, err := tfconfig.Load(".", options)
	if err != nil {
		return err.Error()
	}
	var lines []string
	schema := rig.Must(tfconfig.NewSchema(&tfprotov5.SchemaBlock{Attributes: []*tfprotov5.SchemaAttribute{{Name: "v", Type: tftypes.String, Optional: true}}}))
	e := &tfconfig.Evaluator{Module: module, Schemas: map[string]*tfconfig.Schema{"x_thing": schema}}
	e.StandIn = func(_ tfconfig.Instance, _ string, _ cty.Value, cause tfconfig.Message) (cty.Value, bool) {
		reason, _, _ := strings.Cut(cause.Text, ";")
		return cty.StringVal("<" + strings.TrimPrefix(reason, "cannot evaluate the ") + ">"), true
	}
	e.Visit = func(i tfconfig.Instance) (cty.Value, error) {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s = %v %s", i.Address(), inspect.Tree(i.Config.GetAttr("v")), i.ImportID)))
		return i.Config, nil
	}
	if err := e.Walk(); err != nil {
		lines = append(lines, err.Error())
	}
	for _, note := range module.Notes {
		lines = append(lines, note.Error())
	}
	return filepath.ToSlash(strings.Join(lines, "\n"))
}

func TestFolders(t *testing.T) {
	const child = "variable \"in\" {}\noutput \"out\" {\nvalue = x_thing.c.v\n}\noutput \"broken\" {\nvalue = 1 + \"a\"\n}\nresource \"x_thing\" \"c\" {\nv = var.in\n}\n"
	call := func(source, more string) string {
		return fmt.Sprintf("module \"m\" {\nsource = %q\n%s\n}\n", source, more)
	}
	five := thing("a", `"${var.a}${var.b}${var.c}${var.d}${var.e}"`)
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		five += fmt.Sprintf("variable %q {\ndefault = 0\n}\n", name)
	}
	for name, c := range map[string]struct {
		folder  string
		options tfconfig.Options
		want    string
	}{
		"later values win": {
			five + "-- terraform.tfvars --\nb = 1\nc = 1\nd = 1\ne = 1\n-- a.auto.tfvars.json --\n{\"c\": \"${2}\", \"d\": 2}\n-- b.auto.tfvars --\nd = 3\n-- other.tfvars --\na = 9\n-- flag --\ne = 4\n",
			tfconfig.Options{Variables: []tfconfig.Variable{{Name: "e", Value: "8"}, {File: "flag"}}}, "x_thing.a = 01${2}34",
		},
		"a flag is text unless the type says otherwise": {
			thing("a", `"${var.text}${var.list[1]}"`) + "variable \"text\" {}\nvariable \"list\" {\ntype = list(number)\n}\n",
			tfconfig.Options{Variables: []tfconfig.Variable{{Name: "text", Value: "[1]"}, {Name: "list", Value: "[1, 2]"}, {Name: "lsit"}}},
			"x_thing.a = [1]2\n--var lsit: there is a value for var.lsit, which is not declared",
		},
		"all missing variables": {folder: thing("a", "var.b") + "-- variables.tf --\nvariable \"a\" {}\nvariable \"b\" {}\nvariable \"c\" {}\n-- terraform.tfvars --\nc = 1\n",
			want: "main.tf:2: var.b has no default; use --var or --var-file to give a value to: a, b"},
		"a value of the wrong type": {folder: thing("a", "var.a") + "variable \"a\" {\ntype = number\n}\n-- terraform.tfvars --\n\na = \"x\"\n",
			want: "terraform.tfvars:2: the value of var.a does not have its type: a number is required"},
		"null for a variable that is not nullable": {folder: thing("a", "var.a") + "variable \"a\" {\nnullable = false\ndefault = 1\n}\n-- terraform.tfvars --\na = null\n", want: "x_thing.a = 1"},
		"JSON beside HCL, and an editor's files":   {folder: thing("a", "local.a") + "-- b.tf.json --\n{\"locals\": {\"a\": \"${upper(\\\"j\\\")}\"}}\n-- .#main.tf --\n{\n-- main.tf~ --\n{\n", want: "x_thing.a = J"},
		"an override file": {folder: thing("a", "1") + "-- override.tf --\n" + thing("a", "2"),
			want: "x_thing.a = 1\noverride.tf:1: override files are not modelled: this run goes on as if the file were not there"},
		"a module and its output": {folder: thing("a", "module.m.out") + call("./m", "in = 1") + "-- m/main.tf --\n" + child, want: "module.m.x_thing.c = 1\nx_thing.a = 1"},
		"a repeated module, with an import": {
			folder: thing("a", `join("", [for m in module.m : m.out])`) + call("./m", "for_each = {k = 1, l = 2}\nin = each.value") +
				"import {\nto = module.m[\"l\"].x_thing.c\nid = \"id\"\n}\n-- m/main.tf --\n" + child,
			want: "module.m[\"k\"].x_thing.c = 1\nmodule.m[\"l\"].x_thing.c = 2 id\nx_thing.a = 12",
		},
		"a downloaded module in a local one": {
			folder: call("./m", "") + "-- m/main.tf --\n" + call("a/b/c", "in = 1") + "-- .terraform/modules/modules.json --\n" +
				`{"Modules":[{"Key":"m.m","Dir":".terraform/modules/m.m"}]}` + "\n-- .terraform/modules/m.m/main.tf --\n" + child,
			want: "module.m.module.m.x_thing.c = 1",
		},
		"a mapped module": {
			call("git::https://example.com/a.git//sub?ref=v1", "in = 1") + "-- copy/sub/main.tf --\n" + child,
			tfconfig.Options{Modules: map[string]string{"git::https://example.com/a.git": "copy"}}, "module.m.x_thing.c = 1",
		},
		"a module that is not there": {folder: thing("a", "module.m.out") + call("a/b/c//sub", ""),
			want: "x_thing.a = <reference to module.m>\nmain.tf:4: module.m is not run; to run it, use terraform init in the folder, or --module 'a/b/c=DIR'"},
		"a misspelt argument":  {folder: call("./m", "inn = 1") + "-- m/main.tf --\n" + child, want: "main.tf:3: the module in m has no variable inn"},
		"a missing argument":   {folder: call("./m", "") + "-- m/main.tf --\n" + child, want: "m/main.tf:9: var.in has no default; add arguments to module.m to give a value to: in"},
		"a module in a circle": {folder: call("./", ""), want: "main.tf:1: module.m calls itself, or is beyond the limit of 1000 module calls"},
		"what is not run": {
			folder: thing("a", "y_other.o.name") + thing("b", "local.id") + thing("c", "x_thing.a.beta") + thing("d", `try(file("f"), "no")`) +
				thing("e", `true ? "known" : local.id`) + "resource \"y_other\" \"o\" {\nname = \"n\"\n}\nlocals {\nid = upper(y_other.o.id)\n}\n",
			want: "x_thing.a = n\nx_thing.b = <reference to y_other.o.id>\nx_thing.c = <reference to x_thing.a.beta>\nx_thing.d = <function file()>\nx_thing.e = known",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, evaluate(t, c.folder, c.options)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestFunctions(t *testing.T) {
	for expression, want := range map[string]string{
		`[alltrue([]), alltrue([true, false]), anytrue([]), anytrue([data.a.b, true])]`: `[true,false,false,true]`,
		`[index(["a", "b"], "b"), one([]), one(["a"])]`:                                 `[1,null,"a"]`,
		`[startswith("ab", "a"), endswith("ab", "a"), strcontains("ab", "b")]`:          `[true,false,true]`,
		`[lookup(tomap({a = "x"}), "b", 1), lookup({a = 1}, "a", data.a.b)]`:            `["1",1]`,
		`[format("%03d-%v", 7, [1]), formatlist("%s!", ["a"]), join("-", [1, 2])]`:      `["007-[1]",["a!"],"1-2"]`,
		`[replace(12, 1, 3), split(",", "a,b"), distinct([1, 1]), regexall("a", "aa")]`: `["32",["a","b"],[1],["a","a"]]`,
	} {
		if got := evaluate(t, thing("a", "jsonencode("+expression+")"), tfconfig.Options{}); got != "x_thing.a = "+want {
			t.Errorf("%s:\n got %s\nwant %s", expression, got, want)
		}
	}
}

func TestWhatWouldExhaustMemoryIsRefused(t *testing.T) {
	doubled := func(start, format string) string {
		text := "locals {\na0 = " + start + "\n"
		for i := range 40 {
			text += fmt.Sprintf("a%d = "+format+"\n", i+1, i)
		}
		return text + "}\n" + thing("a", "jsonencode(local.a40)")
	}
	const loops = "length([for a in range(1000) : [for b in range(1000) : [for c in range(1000) : c]]])"
	const wide = `format("%1000000s", "")`
	for name, folder := range map[string]string{
		"loops":                  thing("a", loops),
		"a width under try":      thing("a", `try(format("%9999999999s", "a"), 1)`),
		"loops in JSON":          "-- a.tf.json --\n" + `{"resource": {"x_thing": {"a": {"v": "${` + loops + `}"}}}}`,
		"loops in a tfvars file": "-- terraform.tfvars --\na = " + strings.Repeat("[for a in [1, 2, 3, 4, 5, 6, 7, 8] : ", 12) + "1" + strings.Repeat("]", 12),
		"a width":                thing("a", `format("%9999999999s", "a")`),
		"widths in a list":       thing("a", `length(formatlist("%9999999s", range(1000)))`),
		"a separator":            thing("a", `join(`+wide+`, range(1000))`),
		"a replacement":          thing("a", `replace(`+wide+`, " ", `+wide+`)`),
		"a doubled string":       doubled(`"x"`, `"${local.a%[2]d}${local.a%[2]d}"`),
		"a doubled list":         doubled(`["x"]`, `concat(local.a%[2]d, local.a%[2]d)`),
		"a doubled tree":         doubled(`"x"`, `{a = local.a%[2]d, b = local.a%[2]d}`),
		"a squared number":       doubled(`10`, `local.a%[2]d * local.a%[2]d`),
		"a huge number":          thing("a", "1e99999999"),
		"many results":           "resource \"x_thing\" \"a\" {\ncount = 1000\nv = " + wide + "\n}\n",
	} {
		t.Run(name, func(t *testing.T) {
			if got := evaluate(t, folder, tfconfig.Options{}); !strings.Contains(got, "than the limit of") {
				t.Errorf("got %.200s", got)
			}
		})
	}
}
