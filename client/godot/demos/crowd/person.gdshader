// Swings the legs by the speed that the crowd gives each instance, and dresses the body in its colour.
shader_type spatial;

const float HIP = 0.76;
const float NECK = 1.4;

varying flat vec3 tint;

void vertex() {
	float variety = INSTANCE_CUSTOM.x;
	float swing = sin(TIME * 9.0 + variety * TAU) * min(INSTANCE_CUSTOM.w * 0.35, 0.6);
	vec3 skin = mix(vec3(0.95, 0.78, 0.62), vec3(0.42, 0.28, 0.19), fract(variety * 7.0));
	tint = VERTEX.y > NECK ? skin : VERTEX.y > HIP ? COLOR.rgb * (0.8 + 0.3 * variety) : vec3(0.2, 0.23, 0.3);
	VERTEX.z += max(HIP - VERTEX.y, 0.0) * swing * sign(VERTEX.x);
	VERTEX *= 0.92 + 0.16 * fract(variety * 13.0);
}

void fragment() {
	ALBEDO = tint;
	ROUGHNESS = 1.0;
}
