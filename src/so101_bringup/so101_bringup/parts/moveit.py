from so101_bringup.graph_options import GraphOptions, NodeSpec


def nodes(options: GraphOptions) -> list[NodeSpec]:
    raise NotImplementedError(options)
