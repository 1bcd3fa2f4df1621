package corpus

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"testing"
)

// plainDocument has resources of 24 attributes with two nested objects, and no two share a struct.
func plainDocument(resources int) object {
	paths := object{}
	for i := range resources {
		fields := func(prefix string, count int) object {
			properties := object{}
			for j := range count {
				kind := []string{"string", "integer", "boolean"}[j%3]
				properties[fmt.Sprint(prefix, j)] = object{"type": kind, "maxLength": 80, "minimum": 0, "description": fmt.Sprintf("Field %d of thing %d.", j, i)}
			}
			return properties
		}
		properties := fields("field", 13)
		properties["id"] = object{"type": "string", "readOnly": true}
		properties["config"] = object{"properties": fields("setting", 4)}
		properties["rules"] = object{"items": object{"properties": fields("rule", 4)}}
		thing := object{"schema": object{"properties": properties}}
		write := object{"parameters": []any{object{"in": "body", "schema": thing["schema"]}}, "responses": object{"200": thing}}
		paths[fmt.Sprint("/things", i)] = object{"post": write}
		paths[fmt.Sprint("/things", i, "/{id}")] = object{"get": object{"responses": object{"200": thing}}, "put": write, "delete": object{}}
	}
	return object{"swagger": "2.0", "paths": paths}
}

// BenchmarkCompile reports the CPU time of building 500 resources and their data sources, once Plumb itself is built.
func BenchmarkCompile(b *testing.B) {
	scratch := provider{b, b.TempDir()}
	scratch.write("plain.json", must(json.Marshal(plainDocument(500))))
	for b.Loop() {
		p := newProvider(b, filepath.Join(scratch.dir, "plain.json"), "plain")
		p.goCommand("build", "github.com/plumb-tf/plumb/rest")
		build := p.goCommand("build", "-o", "provider.exe", ".")
		b.ReportMetric((build.UserTime() + build.SystemTime()).Seconds(), "cpu-s/op")
	}
}
