package opencl

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

// useCacheDir puts os.UserCacheDir under dir on every system.
func useCacheDir(t *testing.T, dir string) {
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, dir)
	}
}

func TestCacheKeysSeparateTheirTexts(t *testing.T) {
	useCacheDir(t, t.TempDir())
	if cacheEntryFor("ab", "c") == cacheEntryFor("a", "bc") {
		t.Error("different texts share an entry")
	}
}

func TestCacheRejectsEveryDamagedFile(t *testing.T) {
	useCacheDir(t, t.TempDir())
	entry, binary := cacheEntryFor("source"), []byte("binary")
	entry.store(binary)
	if got := entry.load(); !bytes.Equal(got, binary) {
		t.Fatalf("loaded %q, want %q", got, binary)
	}
	whole, err := os.ReadFile(string(entry))
	if err != nil {
		t.Fatal(err)
	}
	for i := range whole {
		flipped := bytes.Clone(whole)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{whole[:i], flipped} {
			if err := os.WriteFile(string(entry), damaged, 0o600); err != nil {
				t.Fatal(err)
			}
			if got := entry.load(); got != nil {
				t.Fatalf("loaded %q from a file damaged at byte %d", got, i)
			}
		}
	}
}

func TestCacheMayBeUnwritable(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, dir := range []string{file, ""} {
		useCacheDir(t, dir)
		entry := cacheEntryFor("source")
		entry.store([]byte("binary"))
		if got := entry.load(); got != nil {
			t.Errorf("with the cache in %q, loaded %q", dir, got)
		}
	}
}
