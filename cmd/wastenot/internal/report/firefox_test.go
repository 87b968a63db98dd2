package report

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/wastenot-bio/wastenot/analysis"
)

// Saving is where browsers differ most, so here the files really go to a folder.
func TestSavingInFirefox(t *testing.T) {
	t.Parallel()
	f := startFirefox(t)
	f.send("WebDriver:Navigate", map[string]any{"url": write(t, reportOf(t, exampleStudy(), bySite, analysis.Options{CheckRuns: 2}))}, nil)
	await(t, "the page", func() bool { return inFirefox[bool](f, `document.body.dataset.ready === "true"`) })

	svgs := f.saved(".saving button:first-child")
	checkSVGs(t, svgs, inFirefox[int](f, `document.querySelectorAll("figure").length`))
	checkPNG(t, f.saved("#depth .saving button:last-child"), inFirefox[float64](f, `document.querySelector("#depth .chart").clientWidth`))
	table := f.saved("#sample-table .paging button:last-child")["samples.tsv"]
	if !bytes.HasPrefix(table, []byte("Sample\tsite\tmouse\tReads\t")) || bytes.Count(table, []byte("\n")) != 37 {
		t.Errorf("the table of samples:\n%s", table)
	}
}

// firefox is driven through Marionette, whose messages are a length, a colon and JSON.
type firefox struct {
	*testing.T
	conn      net.Conn
	replies   *bufio.Reader
	downloads string
}

// startFirefox skips the test if there is no Firefox. $FIREFOX names one, and makes its absence a failure.
func startFirefox(t *testing.T) firefox {
	t.Helper()
	path := os.Getenv("FIREFOX")
	for _, name := range []string{"firefox-esr", "firefox"} {
		found, _ := exec.LookPath(name)
		path = cmp.Or(path, found)
	}
	if path == "" {
		t.Skip("no Firefox on the path or in $FIREFOX, so saving is not tested in it")
	}
	f, profile := firefox{T: t, downloads: t.TempDir()}, t.TempDir()
	var settings []byte
	for name, value := range map[string]any{
		"marionette.port": 0, "network.dns.disabled": true, // any free port, and no calls home
		"browser.download.dir": f.downloads, "browser.download.folderList": 2, "browser.download.alwaysOpenPanel": false,
		"browser.download.viewableInternally.enabledTypes": "",
	} {
		text, _ := json.Marshal(value)
		settings = fmt.Appendf(settings, "user_pref(%q, %s);\n", name, text)
	}
	if err := os.WriteFile(filepath.Join(profile, "user.js"), settings, 0o600); err != nil {
		t.Fatal(err)
	}
	command := exec.Command(path, "--headless", "--marionette", "--no-remote", "--profile", profile)
	command.Env = append(os.Environ(), "HOME="+profile)
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		late := time.AfterFunc(20*time.Second, func() { _ = command.Process.Kill() })
		_ = command.Wait()
		late.Stop()
	})
	await(t, "Firefox", func() bool {
		port, err := os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
		if err == nil {
			f.conn, err = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
		}
		return err == nil
	})
	f.replies = bufio.NewReader(f.conn)
	f.receive() // its greeting
	f.send("WebDriver:NewSession", map[string]any{}, nil)
	t.Cleanup(func() {
		f.send("Marionette:Quit", map[string]any{"flags": []string{"eForceQuit"}}, nil)
		_ = f.conn.Close()
	})
	return f
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (f firefox) receive() []byte {
	f.Helper()
	var length int
	if _, err := fmt.Fscanf(f.replies, "%d:", &length); err != nil {
		f.Fatal(err)
	}
	message := make([]byte, length)
	if _, err := io.ReadFull(f.replies, message); err != nil {
		f.Fatal(err)
	}
	return message
}

// send runs a command, and decodes its result into a pointer, if one is given.
func (f firefox) send(name string, parameters map[string]any, result any) {
	f.Helper()
	message, _ := json.Marshal([]any{0, 1, name, parameters})
	if _, err := fmt.Fprintf(f.conn, "%d:%s", len(message), message); err != nil {
		f.Fatal(err)
	}
	reply := []any{nil, nil, nil, result} // kind, number, error and result
	if err := json.Unmarshal(f.receive(), &reply); err != nil || reply[2] != nil {
		f.Fatalf("%s: %v, %v", name, err, reply[2])
	}
}

func inFirefox[T any](f firefox, expression string) T {
	f.Helper()
	var result struct{ Value T }
	f.send("WebDriver:ExecuteScript", map[string]any{"script": "return (" + expression + ")", "args": []any{}}, &result)
	return result.Value
}

// saved presses the buttons that match selector, and takes the files that arrive.
func (f firefox) saved(selector string) map[string][]byte {
	f.Helper()
	pressed := inFirefox[int](f, fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(b => b.checkVisibility()).map(b => b.click()).length`, selector))
	files := map[string][]byte{}
	await(f.T, "the files of "+selector, func() bool {
		entries, _ := os.ReadDir(f.downloads)
		for _, entry := range entries {
			// A file stays empty until its whole content takes its place.
			path := filepath.Join(f.downloads, entry.Name())
			if content, _ := os.ReadFile(path); len(content) > 0 && filepath.Ext(path) != ".part" {
				files[entry.Name()] = content
				_ = os.Remove(path)
			}
		}
		return len(files) == pressed
	})
	return files
}
