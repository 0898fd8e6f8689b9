// Stands in for the library's shaders where only the making of pipelines matters.
#version 450
layout(local_size_x = 1) in;
void main() {}
