package verdicts

import "slices"

// The models differ in how they declare x, and nest in each other.
type (
	bare             struct{ Name *string }
	attribute[T any] struct {
		Name *string
		X    T
	}
	optional[T any] struct {
		Name *string
		X    T `tf:",optional"`
	}
	sensitive[T any] struct {
		Name *string
		X    T `tf:",optional,sensitive"`
	}
	computed[T any] struct {
		Name *string
		X    T `tf:",computed"`
	}
	chosen[T any] struct {
		Name *string
		X    *T `tf:",optional,computed"`
	}
	typed[T any] struct {
		Name *string
		X    T `tf:",optional,object"`
	}
	block[T any] struct {
		Name *string
		X    T `tf:",block"`
	}
	setBlock[T any] struct {
		Name *string
		X    []T `tf:",block,set"`
	}
	groupBlock[T any] struct {
		Name *string
		X    *T `tf:",block,group"`
	}
	requiredBlock[T any] struct {
		Name *string
		X    T `tf:",block,required"`
	}
	required       = attribute[string]
	secret         = sensitive[string]
	computedSecret struct {
		Name *string
		X    string `tf:",computed,sensitive"`
	}
	writeOnlySecret struct {
		Name *string
		X    string `tf:",optional,sensitive,writeonly"`
	}
)

// These add y to a model that has x.
type (
	twoSecrets struct {
		Name *string
		X, Y string `tf:",optional,sensitive"`
	}
	blockAndSecret[T any] struct {
		Name *string
		X    T      `tf:",block"`
		Y    string `tf:",optional,sensitive"`
	}
	requiredBlockAndSecret[T any] struct {
		Name *string
		X    T      `tf:",block,required"`
		Y    string `tf:",optional,sensitive"`
	}
	typedAndNested struct {
		Name *string
		X    []bare `tf:",optional,object"`
		Y    *bare
	}
)

// whole and onlyName say what the old configuration's outputs read. One that was sensitive already is left out.
var (
	whole    = []string{"", ".name"}
	onlyName = []string{".name"}
)

func changes() []change {
	return slices.Concat(
		added[optional[string]]("optional attribute"),
		added[required]("required attribute"),
		added[computed[string]]("computed attribute"),

		added[block[*bare]]("single block"),
		added[block[*required]]("single block with a required attribute"),
		added[block[*block[*required]]]("single block with one two deep"),
		added[block[*attribute[bare]]]("single block with a required nested attribute"),
		added[block[*attribute[*required]]]("single block with one in a nested attribute"),
		added[block[*block[[]required]]]("single block with one in a list block"),
		added[block[*requiredBlock[[]bare]]]("single block with a required list block"),
		added[requiredBlock[bare]]("required single block"),
		added[block[bare]]("group block"),
		added[groupBlock[required]]("group block with a required attribute"),
		added[block[block[*required]]]("group block with one in a single block"),
		added[groupBlock[requiredBlock[[]bare]]]("group block with a required list block"),
		added[block[[]required]]("list block with a required attribute"),
		added[block[[]block[*required]]]("list block with one in a single block"),
		added[requiredBlock[[]bare]]("list block with min items"),
		added[setBlock[required]]("set block with a required attribute"),
		added[block[map[string]required]]("map block with a required attribute"),

		added[attribute[*required]]("nested attribute with a required one"),
		added[optional[[]required]]("nested list with a required attribute"),
		added[attribute[bare]]("required nested attribute"),
		changed[typed[[]bare], typedAndNested]("nested attribute beside objects written as blocks", `x { name = "b" }`, whole),

		added[secret]("sensitive attribute"),
		added[computedSecret]("computed sensitive attribute"),
		added[writeOnlySecret]("write-only sensitive attribute"),
		added[sensitive[*bare]]("sensitive nested attribute"),
		added[attribute[*secret]]("nested attribute with a sensitive one"),
		added[computed[secret]]("computed nested attribute with a sensitive one"),
		added[computed[[]secret]]("computed nested list with a sensitive attribute"),
		added[block[*secret]]("single block with a sensitive attribute"),
		added[block[secret]]("group block with a sensitive attribute"),
		added[block[[]secret]]("list block with a sensitive attribute"),
		added[setBlock[secret]]("set block with a sensitive attribute"),
		added[block[map[string]secret]]("map block with a sensitive attribute"),
		changed[secret, twoSecrets]("second sensitive attribute", "", onlyName),
		changed[block[[]secret], blockAndSecret[[]secret]]("sensitive attribute beside an absent block with one", "", whole),
		changed[block[secret], blockAndSecret[secret]]("sensitive attribute beside a group block with one", "", onlyName),
		changed[requiredBlock[[]secret], requiredBlockAndSecret[[]secret]]("sensitive attribute beside a required block with one", "x {}", onlyName),
		changed[attribute[*bare], attribute[*secret]]("sensitive attribute in a nested one", "x = {}", whole),
		changed[sensitive[*bare], sensitive[*secret]]("sensitive attribute in a sensitive one", "x = {}", onlyName),
		atRoot[setBlock[bare], setBlock[secret]]("sensitive attribute in a set block", "x {}", []string{".x[*].name"}),

		changed[optional[string], secret]("attribute becomes sensitive", `x = "b"`, []string{".x"}),
		changed[optional[string], secret]("unset attribute becomes sensitive", "", whole),
		changed[computed[string], computedSecret]("computed attribute becomes sensitive", "", []string{".x"}),
		changed[attribute[*optional[string]], attribute[*secret]]("attribute in a nested one becomes sensitive", `x = { x = "b" }`, []string{".x.x"}),
		changed[attribute[*secret], sensitive[*optional[string]]]("object around a sensitive attribute becomes sensitive", "x = {}", []string{".x.name"}),
		changed[sensitive[*optional[string]], attribute[*secret]]("only a part stays sensitive", "x = {}", onlyName),
		changed[attribute[*secret], chosen[secret]]("object with a sensitive attribute becomes computed", "", whole),
		changed[attribute[*bare], chosen[bare]]("object becomes computed", "", whole),
		changed[secret, optional[string]]("attribute stops being sensitive", `x = "b"`, onlyName),

		changed[optional[string], required]("attribute becomes required", "", whole),
		changed[required, optional[string]]("attribute becomes optional", `x = "b"`, whole),
		changed[optional[string], bare]("attribute is removed", `x = "b"`, whole),
		changed[block[[]bare], requiredBlock[[]bare]]("list block gains min items", "", whole),
	)
}

// change is a provider before and after, with a configuration that suits it before.
type change struct {
	name          string
	before, after model
	body          string
	reads         []string // traversals from the whole object
}

func added[After any](what string) []change { return changed[bare, After]("new "+what, "", whole) }

// changed makes a change at the top of a schema, and again within a list of blocks.
func changed[Before, After any](name, body string, reads []string) []change {
	var inner []string
	for _, read := range reads {
		inner = append(inner, ".x[0]"+read)
	}
	return append(atRoot[Before, After](name, body, reads), atRoot[block[[]Before], block[[]After]](name+", in a block", "x {\n"+body+"\n}", inner)...)
}

func atRoot[Before, After any](name, body string, reads []string) []change {
	return []change{{name, modelOf[Before]{}, modelOf[After]{}, body, reads}}
}
