package schema_test

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/plumb-tf/plumb/internal/schema"
	st "github.com/plumb-tf/plumb/internal/testsupport/schematest"
)

func login() []*schema.Field {
	return []*schema.Field{st.Attr("user", cty.String, "o"), st.Attr("password", cty.String, "os"), st.Attr("once", cty.Map(cty.String), "ow")}
}

var account = schema.NewObject(
	st.Attr("once", cty.DynamicPseudoType, "ow"),
	st.Nested("vault", schema.Single, "os", login()...),
	st.Nested("list", schema.List, "o", login()...),
	st.Block("single", schema.Single, login()...),
	st.Block("map", schema.Map, login()...),
	st.Block("set", schema.Set, login()[:2]...),
)

func TestEmpty(t *testing.T) {
	text, loose := st.Attr("a", cty.String, "o"), st.Attr("a", cty.DynamicPseudoType, "o")
	o := schema.NewObject(text, st.Nested("b", schema.List, "o", text), st.Block("c", schema.Single, text), st.Block("d", schema.Group, text),
		st.Block("e", schema.List, text), st.Block("f", schema.Set, text), st.Block("g", schema.Map, text), st.Block("h", schema.List, loose), st.Block("i", schema.Map, loose))
	const want = `{"a" = null, "b" = null, "c" = null, "d" = {"a" = null}, "e" = [], "f" = [], "g" = {}, "h" = [], "i" = {}}`
	if got := o.Empty(); st.Expression(got) != want || got.Type().TestConformance(o.Type) != nil {
		t.Errorf("got %#v", got)
	}
}

func TestSensitivePaths(t *testing.T) {
	for source, want := range map[string]string{
		`null`:                              ``,
		`unknown`:                           ``,
		`{}`:                                `vault`,
		`{vault = {password = "p"}}`:        `vault`,
		`{single = {}, map = {k = {}}}`:     `map["k"].password single.password vault`,
		`{list = [null, {}, unknown]}`:      `list[1].password vault`,
		`{list = unknown, set = [unknown]}`: `vault`,
		`{set = [{user = 1}, {user = 2}]}`:  `set vault`,
	} {
		var got []string
		for _, path := range account.SensitivePaths(st.Value(account, source)) {
			got = append(got, schema.FormatPath(path))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s is sensitive at %q, want %q", source, got, want)
		}
	}
}

func TestNullWriteOnly(t *testing.T) {
	for source, want := range map[string]string{
		`null`:                                     `null`,
		`{once = [1], single = {once = {}}}`:       `{single = {}}`,
		`{list = [{once = {}}, null, unknown]}`:    `{list = [{}, null, unknown]}`,
		`{map = {k = {user = 1, once = unknown}}}`: `{map = {k = {user = 1}}}`,
	} {
		if got := account.NullWriteOnly(st.Value(account, source)); !got.RawEquals(st.Value(account, want)) {
			t.Errorf("%s became %s", source, st.Expression(got))
		}
	}
	marks := []cty.PathValueMarks{{Path: st.Path("list"), Marks: cty.NewValueMarks("kept")}, {Path: st.Path("list[0].once"), Marks: cty.NewValueMarks("dropped")}}
	got := account.NullWriteOnly(st.Value(account, `{list = [{once = {}}]}`).MarkWithPaths(marks))
	if !got.RawEquals(st.Value(account, `{list = [{}]}`).MarkWithPaths(marks[:1])) {
		t.Errorf("got %#v", got)
	}
}

func TestAPlainSchemaCostsNothing(t *testing.T) {
	o := schema.NewObject(st.Block("set", schema.Set, login()[0]))
	v := st.Value(o, `{set = [{user = 1}, {user = 2}]}`)
	if n := testing.AllocsPerRun(10, func() { o.SensitivePaths(o.NullWriteOnly(v)) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestWriteOnlyAt(t *testing.T) {
	for source, want := range map[string]bool{
		`once`: true, `once.a[0]`: true, `list[0].once["k"]`: true, `single.once`: true, `map["k"].once`: true, `map.k.once`: true,
		``: false, `list`: false, `list[0]`: false, `list[0].user`: false, `map["once"]`: false, `single.user.once`: false, `nope.once`: false,
	} {
		if account.WriteOnlyAt(st.Path(source)) != want {
			t.Errorf("%s: want %t", source, want)
		}
	}
}

func TestFormatPath(t *testing.T) {
	root := cty.GetAttrPath("a")
	for want, path := range map[string]cty.Path{
		``:                 nil,
		`a[0].host`:        root.IndexInt(0).GetAttr("host"),
		`a["k"]`:           root.IndexString("k"),
		`a["two words"]`:   root.GetAttr("two words"),
		`a["$${x}\"\n"]`:   root.IndexString("${x}\"\n"),
		`a[...][...][...]`: root.Index(cty.EmptyObjectVal).Index(cty.UnknownVal(cty.String)).Index(cty.StringVal("s").Mark("m")),
	} {
		if got := schema.FormatPath(path); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestMappingObjectsToThemselvesChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := st.Drawing(t)
		f := g.Object().Fields[0]
		v := g.Value(f.Type, true)
		if got := f.MapObjects(v, func(_, object cty.Value) cty.Value { return object }); !got.RawEquals(v) {
			t.Fatalf("%#v became %#v", v, got)
		}
	})
}
