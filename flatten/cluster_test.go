package flatten

import "testing"

func TestWhereAClustersNodeConfigComesFrom(t *testing.T) {
	for name, c := range map[string]struct {
		situation
		want source
	}{
		"the default pool lives":            {situation{live: true, present: true, listed: true, read: true}, fromPool},
		"it has gone":                       {situation{listed: true, read: true}, fromState},
		"another has taken its name":        {situation{present: true, listed: true, read: true}, fromState},
		"blocks have taken its place":       {situation{listed: true, read: true, follows: true}, fromCopy},
		"it went during the create":         {situation{listed: true, first: true}, fromWritten},
		"an import without it":              {situation{first: true}, fromCopy},
		"an import with it":                 {situation{live: true, present: true, first: true}, fromPool},
		"the state has never had the block": {situation{live: true, present: true, read: true}, fromNowhere},
		"upjet would copy it into the spec": {situation{live: true, present: true, first: true, copied: true}, fromNowhere},
		"a data source with the pool":       {situation{dataSource: true, present: true, first: true}, fromPool},
		"a data source without it":          {situation{dataSource: true, first: true}, fromCopy},
	} {
		if got := c.source(); got != c.want {
			t.Errorf("%s: the source is %d, want %d", name, got, c.want)
		}
	}
}
