package main

import (
	"strings"

	"github.com/plumb-tf/plumb"
)

type Bucket struct {
	Name    string `tf:",replace"`
	Region  string
	Tags    map[string]string `tf:",optional"`
	TagsAll map[string]string // what handlers send and return
}

func (b *Bucket) Describe(s *plumb.Schema) {
	plumb.DefaultFrom(s, &b.Region, func(c *Config) *string { return &c.Region })
	plumb.MergeFrom(s, &b.TagsAll, &b.Tags, func(c *Config) *map[string]string { return &c.DefaultTags })
}

func (b Bucket) String() string { return "bucket-" + b.Name }

// serveBucket stands for an API that has one map of tags, and regions in lower case.
func serveBucket(b *Bucket) { b.Tags, b.Region = nil, strings.ToLower(b.Region) }
