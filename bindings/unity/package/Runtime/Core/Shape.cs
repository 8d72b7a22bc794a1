#nullable enable
using System.Linq;
using System.Numerics;
using Meshblade.Interop;

namespace Meshblade.Core
{
    /// <summary>Planes, a blade, a swipe, a stroke or cells. A <see cref="Tool"/> and a <see cref="Pattern"/> give one too.</summary>
    public unsafe struct Shape
    {
        private fixed double numbers[12];
        private double[]? many;
        private Tool? tool;
        private uint kind, count;
        private MeshbladeCamera camera;

        private Shape With(double number)
        {
            numbers[count++] = number;
            return this;
        }

        private Shape With(Vector3 point) => With(point.X).With(point.Y).With(point.Z);

        /// <summary>Its front is where its normal points.</summary>
        public static Shape Plane(Plane plane) => new Shape().With(plane.Normal).With(-plane.D);

        /// <summary>Up to 128. Each cuts all that the ones before it left.</summary>
        public static Shape Planes(params Plane[] planes)
        {
            var all = new double[4 * planes.Length];
            for (var k = 0; k < planes.Length; k++)
                (all[4 * k], all[4 * k + 1], all[4 * k + 2], all[4 * k + 3]) = (planes[k].Normal.X, planes[k].Normal.Y, planes[k].Normal.Z, -planes[k].D);
            return new Shape { many = all, count = (uint)all.Length };
        }

        /// <summary>A flat convex polygon, which severs only what it touches.</summary>
        public static Shape Blade(Vector3 a, Vector3 b, Vector3 c, Vector3? d = null)
        {
            var shape = new Shape { kind = Native.MESHBLADE_BLADE }.With(a).With(b).With(c);
            return d.HasValue ? shape.With(d.Value) : shape;
        }

        /// <summary>The blade that a stroke on the screen sweeps.</summary>
        public static Shape Swipe(in View view, Vector2 from, Vector2 to) =>
            new Shape { kind = Native.MESHBLADE_SWIPE, camera = view.Native }.With(from.X).With(from.Y).With(to.X).With(to.Y);

        /// <summary>The surface that an edge sweeps, which cuts just where it passes. <paramref name="edges"/> has the
        /// base and then the tip for each moment, and <paramref name="kerf"/> is the width that it takes away.</summary>
        public static Shape Stroke(Vector3[] edges, float kerf = 0) => Of(Native.MESHBLADE_STROKE, Call.Numbers(edges).Prepend(kerf).ToArray());

        /// <summary>The same for a path that is drawn on the screen.</summary>
        public static Shape Stroke(in View view, Vector2[] pixels, float kerf = 0)
        {
            var shape = Of(Native.MESHBLADE_PATH, Call.Numbers(pixels).Prepend(kerf).ToArray());
            shape.camera = view.Native;
            return shape;
        }

        /// <summary>The Voronoi cells of up to 10,000 points.</summary>
        public static Shape Seeds(params Vector3[] seeds) => Of(Native.MESHBLADE_SEEDS, Call.Numbers(seeds));

        internal static Shape Of(uint kind, double[] numbers, Tool? tool = null) => new Shape { kind = kind, many = numbers, count = (uint)numbers.Length, tool = tool };

        /// <summary>Cuts a mesh that a matrix places, or with no matrix plans a scene's cut.</summary>
        internal static int Apply(Shape shape, ulong target, double* matrix, in CutOptions options, Cutter cutter)
        {
            fixed (double* many = shape.many)
            {
                var (native, settings) = (Call.Sized<MeshbladeShape>(), options.ToNative());
                (native.kind, native.number_count, settings.tool) = (shape.kind, shape.count, shape.tool?.Id ?? 0);
                native.numbers = many != null ? many : shape.numbers;
                native.camera = &shape.camera;
                var status = matrix != null ? Native.meshblade_mesh_cut(target, matrix, &native, &settings, cutter.Id) : Native.meshblade_scene_plan(target, &native, &settings, cutter.Id);
                System.GC.KeepAlive(shape.tool);
                return status;
            }
        }
    }

    /// <summary>Which gaps in an open mesh's outline are closed, so that it gets a cap.</summary>
    public enum Bridge { Short, Never, Always, UpTo }

    /// <summary>How to cut. The default is a capped cut into the two sides.</summary>
    public struct CutOptions
    {
        /// <summary>Makes each part that would fall apart a piece of its own. Blades and swipes always do.</summary>
        public bool Islands;
        public bool NoCap;
        /// <summary>A blade severs only what it passed right through.</summary>
        public bool ThroughOnly;
        /// <summary>Builds only the pieces on this side.</summary>
        public Side Keep;
        public Bridge Bridge;
        /// <summary>For <see cref="Bridge.UpTo"/>.</summary>
        public float BridgeLength;
        /// <summary>Merges what the cut would leave closer together than this.</summary>
        public float Weld;
        /// <summary>Separate shells that come this near stay in one island.</summary>
        public float Contact;
        /// <summary>In a scene, cuts only objects on one of these layers. 0 is all.</summary>
        public uint Layers;
        /// <summary>In a scene, cuts only this object.</summary>
        public ulong Only;
        public int? CapSubmesh;
        /// <summary>Repeats for each unit of the mesh's space. 0 is 1.</summary>
        public float CapUvScale;
        /// <summary>u0, v0, u1, v1: each cap is fitted into it.</summary>
        public Vector4? CapUvRect;
        public Vector4? CapColor;
        /// <summary>Unless it is 0, a cap's u is its depth below the uncut surface, as a share of this distance.</summary>
        public float CapDepth;
        /// <summary>In a scene, only the largest piece of a skinned mesh goes on animating, and no limit takes it. The others are rigid.</summary>
        public bool DropsLimbs;

        internal readonly unsafe MeshbladeOptions ToNative()
        {
            static uint Flag(bool isSet, uint flag) => isSet ? flag : 0;
            var options = Call.Sized<MeshbladeOptions>();
            options.flags = Flag(Islands, Native.MESHBLADE_ISLANDS) | Flag(NoCap, Native.MESHBLADE_NO_CAP) | Flag(ThroughOnly, Native.MESHBLADE_THROUGH_ONLY)
                | Flag(CapSubmesh.HasValue, Native.MESHBLADE_SET_CAP_SUBMESH) | Flag(CapColor.HasValue, Native.MESHBLADE_SET_CAP_COLOR)
                | Flag(CapUvRect.HasValue, Native.MESHBLADE_SET_CAP_UV_RECT) | Flag(DropsLimbs, Native.MESHBLADE_DROPS_LIMBS);
            (options.keep, options.bridge, options.layers, options.only, options.cap_submesh) = ((uint)Keep, (uint)Bridge, Layers, Only, (uint)(CapSubmesh ?? 0));
            (options.bridge_length, options.weld, options.contact, options.cap_uv_scale, options.cap_depth) = (BridgeLength, Weld, Contact, CapUvScale, CapDepth);
            *(Vector4*)options.cap_uv_rect = CapUvRect ?? default;
            *(Vector4*)options.cap_color = CapColor ?? default;
            return options;
        }
    }
}
