from support import stored

LOGIN = """<form onsubmit='event.preventDefault(); out.textContent = `Hello ${u.value} ${p.value.length} ${k.checked} ${s.value}`'>
<p><label>Username <input id=u></label><p><label>Password <input id=p type=password></label>
<p><label>Region <select id=s><option>North<option>South</select></label>
<p><label><input type=checkbox id=k> Remember me</label><p><button>Log in</button></form><p id=out>"""
TWINS = "<p><button id=a>Edit</button><p><button id=b>Edit</button><p><button id=c>Publish</button>"


def newest(server):
    return max(stored(server.home), key=lambda record: record.id)
