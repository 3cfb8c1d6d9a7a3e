"""The tools that `sic mcp` offers."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from mcp.server import MCPServer
from mcp.server.mcpserver import Image
from mcp.server.mcpserver.exceptions import ToolError

from sic.agent.assistants.session import Session
from sic.agent.errors import StepError
from sic.grounding.errors import SicError

INSTRUCTIONS = """Drives a browser by plain sentences, with no selectors. Name things by the words that they show.
Start with `do` and "open https://...". Write {password} for the secret SIC_SECRET_PASSWORD.
A step that fails says what is nearest, so `elements` is seldom needed. `save` writes what worked as a test."""


def serve(session: Session) -> None:
    server, thread = MCPServer("sic", instructions=INSTRUCTIONS, log_level="WARNING"), ThreadPoolExecutor(1, "sic-mcp")
    tool = server.tool(structured_output=False)

    async def run[Result](work: Callable[..., Result], *arguments: str) -> Result:
        try:
            return await asyncio.wrap_future(thread.submit(work, *arguments))
        except (StepError, SicError, AssertionError, OSError) as error:
            raise ToolError(str(error)) from None

    @tool
    async def do(steps: str) -> str:
        """Does steps, one on each line, such as `type Ada into Name` or `click Delete in the Kettle row`."""
        return await run(session.do, steps)

    @tool
    async def expect(claim: str) -> str:
        """Waits for a claim to hold, such as `"Saved" is visible` or `the table has 3 rows`."""
        return await run(session.expect, claim)

    @tool
    async def read(phrase: str) -> str:
        """Gives one value or text, such as `the Total` or `the Price in the Kettle row`."""
        return await run(session.read, phrase)

    @tool
    async def table(phrase: str = "the table") -> str:
        """Gives each row of a table as a line of JSON."""
        return await run(session.table, phrase)

    @tool
    async def elements() -> str:
        """Lists the page's headings and controls briefly, those in view first."""
        return await run(session.elements)

    @tool
    async def screenshot() -> Image:
        """Shows the window, with secrets and typed values masked."""
        return Image(data=await run(session.screenshot), format="png")

    @tool
    async def save(file: str) -> str:
        """Writes the steps and claims that worked since the last save to a new .txt step file or .py pytest test."""
        return await run(session.save, file)

    try:
        server.run()
    finally:
        thread.submit(session.close).result()
