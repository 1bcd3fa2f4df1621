package main

import "github.com/plumb-tf/plumb"

// Site is the model of edge_site.
type Site struct {
	Object
	Name     string   `json:"name" tf:",replace"`
	Delivery Delivery `json:"delivery" tf:",block"`
}

// Delivery says how a site is served. A struct that is optional and no pointer is filled from its
// fields' defaults when it is left out, at any depth.
type Delivery struct {
	Compression   Compression    `json:"compression" tf:",optional"`
	StaticHeaders []StaticHeader `json:"static_headers" tf:"static_header,block,unordered"`
	HTTPMethods   HTTPMethods    `json:"http_methods" tf:",optional"`
}

// Compression says which responses are compressed.
type Compression struct {
	Enabled bool     `json:"enabled"`
	Gzip    string   `json:"gzip"`
	Level   int      `json:"level"`
	Mime    []string `json:"mime" tf:",unordered"`
}

// Describe gives the defaults.
func (c *Compression) Describe(s *plumb.Schema) {
	plumb.Bool(s, &c.Enabled).Default(true)
	plumb.String(s, &c.Gzip).Doc("File extensions to compress.").Default("txt,js,htm,html,css")
	plumb.Int(s, &c.Level).Between(1, 9).Default(1)
	plumb.List(s, &c.Mime).Doc("Media types to compress.").Default([]string{"text/*"})
}

// StaticHeader adds headers to what passes through the site.
type StaticHeader struct {
	Enabled       bool   `json:"enabled"`
	HTTP          string `json:"http" tf:",optional"`
	ClientRequest string `json:"client_request" tf:",optional"`
}

// Describe gives the default, which holds in every block.
func (h *StaticHeader) Describe(s *plumb.Schema) {
	plumb.Bool(s, &h.Enabled).Default(true)
	plumb.String(s, &h.HTTP).Doc("Header to add to each response.")
	plumb.String(s, &h.ClientRequest).Doc("Header to add to each request.")
}

// HTTPMethods says which methods besides GET and HEAD reach the origin.
type HTTPMethods struct {
	Enabled  bool   `json:"enabled"`
	Passthru string `json:"passthru"`
}

// Describe gives the defaults.
func (m *HTTPMethods) Describe(s *plumb.Schema) {
	plumb.Bool(s, &m.Enabled).Default(false)
	plumb.String(s, &m.Passthru).Default("*")
}
