import click
@click.command()
def render(): pass
@click.command()
def train(): pass
